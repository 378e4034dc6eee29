#include "lib/suites/run_suites.h"

#include "lib/base/lists.h"

namespace testsift {

SuiteRuns run_suites(const Workplace& place, const SuiteList& suites, const Plan& plan,
                     const Arguments& forwarded, const Quarantine& quarantine) {
  SuiteRuns runs;
  for (const uint32_t suite : suites) runs[suite].has_deferred = holds(plan.deferring, suite);
  std::stop_source stop;
  const auto work = [&](uint32_t suite, const Driver& driver, const Job& job) {
    const auto is_quarantined = [&](const std::string& id) {
      return quarantine.holds(job.suite, id);
    };
    SuiteRun& own = runs.at(suite);
    own.was_narrowed = plan.parts[suite]->only.has_value();
    own.run = run_and_check(driver, job, *plan.parts[suite], forwarded, is_quarantined);
    own.was_stopped = plan.parts[suite]->fails_fast && own.has_failed();
    if (own.was_stopped) stop.request_stop();
    for (const auto& [id, result] : own.run.report.results) {
      if (result.outcome == Outcome::failed && is_quarantined(id)) own.quarantined.push_back(id);
    }
  };
  const SuiteList to_start = plan.to_start(suites);
  const std::map<uint32_t, Attempt> attempts =
      work_side_by_side(place, to_start, work, stop.get_token());
  for (const uint32_t suite : to_start) {
    if (attempts.contains(suite)) {
      runs.at(suite).attempt = attempts.at(suite);
    } else {
      runs.at(suite).was_stopped = true;
    }
  }
  return runs;
}

}  // namespace testsift
