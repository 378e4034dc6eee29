// Reads JUnit reports as the results of the suites that wrote them.
#pragma once

#include <deque>
#include <set>
#include <span>

#include "lib/model/impact_map.h"
#include "lib/record/test_results.h"
#include "lib/runners/junit_ids.h"

namespace testsift {

struct SuiteReport {
  const Suite* suite = nullptr;
  TestResults results;
  std::vector<std::string> unknown;  // Cases that fit no test, and go by the report's own names.
};

class ReportReader {
 public:
  // With no suite, any runner may have written a report. `map` may be null.
  ReportReader(const Checkout& checkout, std::vector<Suite> suites, const ImpactMap* map);

  // Throws Failure unless one suite explains the cases best. `path` is in the repository if it can.
  [[nodiscard]] SuiteReport read(std::span<const JunitCase> cases, const std::string& path);

 private:
  struct Candidate {
    Suite suite;
    CaseNamer namer;  // Made on first use.
  };

  SuiteReport read_as(Candidate& candidate, std::span<const JunitCase> cases) const;
  [[nodiscard]] std::optional<NamedCase> name_of(const Candidate& candidate,
                                                 const JunitCase& test) const;

  const Checkout* checkout_;
  std::deque<Candidate> candidates_;
  std::set<std::string, std::less<>> mapped_;  // Ids, and their containers.
  std::multimap<std::string, std::string, std::less<>> mapped_by_name_;
};

}  // namespace testsift
