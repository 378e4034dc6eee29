// The config, with the defaults laid under it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/patterns.h"
#include "lib/model/family.h"

namespace testsift {

struct Suite {
  std::string name;
  std::string runner;
  Family family = Family::none;     // The runner's.
  std::optional<std::string> root;  // "" is the repository. Without one, it owns no path.
  std::string command;              // Shell text that starts the runner. Empty for the usual one.
  std::string list;                 // For the generic runner: shell text that prints the tests.
  Patterns tests;                   // Its test files, where the runner's own patterns are wrong.
  Patterns exclude;
  std::optional<std::vector<std::string>> depends_on;
};

// How one runner finds its test files.
struct TestConvention {
  std::string runner;
  Family family = Family::none;
  Patterns names;    // A match is a test file.
  Patterns folders;  // The runner takes a match for a test file, though helpers live there too.
  Patterns never;    // The runner does not look here.
};

struct DeclaredLink {
  Patterns paths;
  Patterns tests;
};

struct Rules {
  Patterns always_run;
  Patterns ignore;          // The user's.
  Patterns default_ignore;  // Ours, which never apply inside `fixture_folders`.
  Patterns fixture_folders;
  Patterns data_files;     // Not source, so `--strict` lets them be unexplained.
  Patterns litter;         // What runners leave behind. It is no change while it is untracked.
  Patterns report_litter;  // The same, but inside `fixture_folders` it may be test data.
  Patterns trust_coverage;
  Patterns always_select;
  std::vector<std::string> generated;
  std::vector<DeclaredLink> links;
  std::vector<Suite> suites;
  std::vector<TestConvention> conventions;  // The first of a family serves where no suite does.
  double max_age_days = 0;
  uint32_t full_suite_every = 0;  // 0 for never.
  Patterns quarantine;
  std::optional<double> quarantine_score;
  std::string config_path;   // Relative to the repository. Empty if it is elsewhere, or absent.
  std::string history_path;  // Likewise.

  // The pattern by which a change to `path` may select nothing, or null.
  [[nodiscard]] const std::string* ignoring(std::string_view path) const;
  [[nodiscard]] bool is_litter(std::string_view path) const;
  [[nodiscard]] bool is_generated(std::string_view path) const;
};

}  // namespace testsift
