#include "lib/suites/plan.h"

#include <algorithm>

#include "lib/runners/drivers.h"
#include "lib/suites/lost_tests.h"

namespace testsift {

void Plan::add(uint32_t suite, std::string_view id) {
  if (!parts[suite]) parts[suite].emplace(Part{}).only.emplace();
  if (parts[suite]->only) parts[suite]->only->emplace(id);
}

SuiteList Plan::to_start(const SuiteList& suites) const {
  SuiteList started;
  std::ranges::copy_if(suites, std::back_inserter(started),
                       [&](uint32_t suite) { return parts[suite].has_value(); });
  std::ranges::stable_sort(started, {},
                           [&](uint32_t suite) { return std::ranges::find(likeliest, suite); });
  return started;
}

Plan plan_for(const Verdict& verdict, const Rules& rules) {
  Plan plan;
  const bool is_lost = std::ranges::any_of(verdict.picks, could_be_anywhere);
  for (size_t suite = 0; suite < rules.suites.size(); ++suite) {
    const bool runs_whole = is_lost || verdict.suites[suite].runs_whole;
    std::optional<Part>& part = plan.parts.emplace_back();
    if (runs_whole) part.emplace();
  }
  // The verdict's suites go on with those that only the map knows.
  for (const Pick& pick : verdict.picks) {
    if (pick.suites.empty() || pick.suites.back() >= rules.suites.size()) {
      plan.orphans.push_back(pick.id);
    }
    for (const uint32_t suite : pick.suites) {
      if (suite >= rules.suites.size()) continue;
      const Driver* driver = find_driver(rules.suites[suite].runner);
      const bool widens = verdict.ids_may_have_changed && driver != nullptr;
      plan.add(suite, widens ? driver->function_of(pick.id) : pick.id);
    }
  }
  return plan;
}

Plan plan_for_everything(const Rules& rules) {
  return {.parts = std::vector<std::optional<Part>>(rules.suites.size(), Part{})};
}

}  // namespace testsift
