#include "lib/suites/run_policy.h"

#include <algorithm>

#include "lib/history/backstop.h"
#include "lib/history/flaky.h"

namespace testsift {

bool is_backstop_due(const Run& next, const History& history, const Rules& rules,
                     const SuiteList& suites) {
  return rules.full_suite_every != 0 && std::ranges::any_of(suites, [&](uint32_t suite) {
           return runs_since_whole(history, rules.suites[suite].name, next) + 1 >=
                  rules.full_suite_every;
         });
}

Quarantine::Quarantine(const Rules& rules, const History& history) : listed_(&rules.quarantine) {
  if (!rules.quarantine_score) return;
  for (const FlakyTest& flaky : flaky_tests(history)) {
    if (flaky.score() >= *rules.quarantine_score && !flaky.is_broken()) flaky_.insert(flaky.test);
  }
}

bool Quarantine::holds(const Suite& suite, const std::string& id) const {
  // One flaky test is no reason to excuse the others in its file, where they share an id.
  const bool is_one_test = !name_in(id).empty() || suite.runner == "generic";
  return listed_->matches(id) || listed_->matches(container_of(id)) ||
         listed_->matches(without_parameters(id)) ||
         (is_one_test && flaky_.contains({suite.name, id}));
}

}  // namespace testsift
