#pragma once

#include <string_view>
#include <vector>

#include "lib/model/rules.h"
#include "lib/record/checkout.h"

namespace testsift {

// What shows that a package uses a runner, where its scripts do not say.
struct RunnerSigns {
  std::string_view runner;
  Patterns files;           // Names of files beside the manifest.
  std::string_view module;  // What its test files import, for a runner that needs no package.
};

// One suite for each package whose test script starts the runner, and for each outermost one with
// test files and a sign of it: a file, a dependency or a section of its name, or an import.
std::vector<Suite> detect_javascript_suites(const Checkout& checkout, const RunnerSigns& signs);

}  // namespace testsift
