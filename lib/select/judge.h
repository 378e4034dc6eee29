// The table of edits: what one change selects. docs/safety.md has it in words.
#pragma once

#include <map>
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

// What the rulings on one map share.
struct JudgeContext {
  JudgeContext(const ImpactMap& impact_map, const Rules& all_rules)
      : map(impact_map), rules(all_rules), finder(map, rules) {}

  const ImpactMap& map;
  const Rules& rules;
  ReachFinder finder;
  NameContext* names = nullptr;  // Without it, edits are not narrowed by names.
  std::map<const DeclaredLink*, Haul> linked_tests;
};

Ruling judge(const Change& change, JudgeContext& context);

// The tests whose id or container fits.
Haul matching_tests(const ImpactMap& map, const Patterns& patterns);

}  // namespace testsift
