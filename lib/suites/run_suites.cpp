#include "lib/suites/run_suites.h"

namespace testsift {

SuiteRuns run_suites(const Workplace& place, const SuiteList& suites, const Plan& plan,
                     const Arguments& forwarded, const Quarantine& quarantine) {
  SuiteRuns runs;
  for (const uint32_t suite : suites) runs.try_emplace(suite);
  const auto work = [&](uint32_t suite, const Driver& driver, const Job& job) {
    const auto is_quarantined = [&](const std::string& id) {
      return quarantine.holds(job.suite, id);
    };
    SuiteRun& own = runs.at(suite);
    own.was_narrowed = plan.parts[suite]->only.has_value();
    own.run = run_and_check(driver, job, *plan.parts[suite], forwarded, is_quarantined);
    for (const auto& [id, result] : own.run.report.results) {
      if (result.outcome == Outcome::failed && is_quarantined(id)) own.quarantined.push_back(id);
    }
  };
  for (const auto& [suite, attempt] : work_side_by_side(place, plan.to_start(suites), work)) {
    runs.at(suite).attempt = attempt;
  }
  return runs;
}

}  // namespace testsift
