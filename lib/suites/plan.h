// Turns a verdict into work for each suite's driver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/record/part.h"
#include "lib/select/verdict.h"

namespace testsift {

struct Plan {
  std::vector<std::optional<Part>> parts;  // By suite. Nothing for one that need not start.
  std::vector<std::string> orphans;        // Selected tests that no suite is known to run.
  SuiteList likeliest;                     // Those to start first, in this order.
  SuiteList deferring;                     // Those of which a budget leaves selected tests out.

  void add(uint32_t suite, std::string_view id);
  // Those of `suites` that have work, the likeliest first.
  [[nodiscard]] SuiteList to_start(const SuiteList& suites) const;
};

Plan plan_for(const Verdict& verdict, const Rules& rules);
Plan plan_for_everything(const Rules& rules);

}  // namespace testsift
