// From a case in a JUnit report to the test's id in the map. Each runner's folder has its rule.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/results/junit.h"
#include "lib/model/rules.h"
#include "lib/record/checkout.h"

namespace testsift {

// Finds a suite's files by the ends of their paths, since a report's paths start from wherever its
// runner did, perhaps on another machine.
class FileFinder {
 public:
  // `spell` gives a path the form that the report has for it.
  using Spelling = std::string (*)(std::string_view path);
  FileFinder(const Checkout& checkout, const Suite& suite, Spelling spell = nullptr);

  // Nothing if no file fits, or several fit equally well.
  [[nodiscard]] std::optional<std::string> find(std::string_view spelt) const;

 private:
  struct Match {
    const std::string* file = nullptr;  // Null if it is ambiguous.
    bool starts_at_root = false;        // The suite's or the repository's.
  };

  const Checkout* checkout_;
  std::map<std::string, Match, std::less<>> endings_;
};

struct ReportPlace {
  const Checkout& checkout;
  const Suite& suite;
  // The map's ids by what follows their container, for reports that do not give that.
  const std::multimap<std::string, std::string, std::less<>>& mapped_by_name;

  // The one mapped id of this name whose container is accepted.
  [[nodiscard]] std::optional<std::string> mapped_id(
      std::string_view name, const std::function<bool(std::string_view)>& accepts) const;
};

struct NamedCase {
  std::string id;
  bool is_inner = false;  // Another case of the same id includes its time.
};

using CaseNamer = std::function<std::optional<NamedCase>(const JunitCase&)>;

struct JunitDialect {
  std::string_view runner;
  CaseNamer (*namer)(const ReportPlace&);
};

const std::vector<JunitDialect>& junit_dialects();

CaseNamer pytest_namer(const ReportPlace& place);
CaseNamer go_namer(const ReportPlace& place);
CaseNamer cargo_namer(const ReportPlace& place);
CaseNamer ctest_namer(const ReportPlace& place);
CaseNamer maven_namer(const ReportPlace& place);

}  // namespace testsift
