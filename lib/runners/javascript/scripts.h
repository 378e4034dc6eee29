// Finds the part of a package's scripts that runs its tests. For
//
//   "pretest": "tsc", "test": "eslint . && npm run unit && tsd", "unit": "c8 node --test dist"
//
// it is `tsc`, then `node --test dist`. Builds stay, since tests may load their output. Linters,
// later steps and coverage wrappers go: they may need the whole suite, or publish its results.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/runners/javascript/package.h"

namespace testsift {

// One command of a chain joined by `&&`. Its words keep their quotes.
using Step = std::vector<std::string>;

std::vector<Step> split_steps(std::string_view script);

// Shell text again.
std::string join_steps(const std::vector<Step>& steps);

// "jest", "vitest", "node", "deno" or "bun". Empty if the step starts none of them.
std::string_view runner_of(const Step& step);

// The steps up to the last that starts `runner`. Empty if the package's tests do not start it.
std::vector<Step> test_steps(const Scripts& scripts, std::string_view runner);

// The steps after the last runner, without the checks. They may be tests that no suite runs.
std::vector<Step> later_steps(const Scripts& scripts);

}  // namespace testsift
