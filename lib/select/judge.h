// The table of edits: what one change selects. docs/safety.md has it in words.
#pragma once

#include <optional>
#include <string>

#include "lib/select/change.h"
#include "lib/select/reach.h"
#include "lib/select/reason.h"

namespace testsift {

struct NameContext;

struct Ruling {
  Code code = Code::ignored;
  std::string detail;
  Haul haul;  // If the code runs a suite whole, this still holds the known tests of other suites.
};

// Nothing unless any change to the path runs its suites whole.
std::optional<std::string> why_always_run(const Rules& rules, std::string_view path);

// With no `names`, edits are not narrowed by them.
Ruling judge(const Change& change, const ImpactMap& map, const Rules& rules, ReachFinder& finder,
             NameContext* names = nullptr);

// Adds the tests whose id or container fits, and says whether there were any.
bool add_matching_tests(const ImpactMap& map, const Patterns& patterns, Haul& haul);

}  // namespace testsift
