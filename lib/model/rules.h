// The config, with the defaults laid under it.
#pragma once

#include <optional>
#include <string>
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
  Patterns tests;                   // Its test files, where the runner's own patterns are wrong.
  Patterns exclude;
  std::optional<std::vector<std::string>> depends_on;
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
  Patterns litter;  // What runners leave behind. It is no change while it is untracked.
  Patterns trust_coverage;
  Patterns always_select;
  std::vector<std::string> generated;
  std::vector<DeclaredLink> links;
  std::vector<Suite> suites;
  double max_age_days = 0;
};

}  // namespace testsift
