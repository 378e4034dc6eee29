#include "lib/suites/excused_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/text.h"

namespace testsift {
namespace {

// From here on a shell's statuses say that a program could not start, or was killed.
constexpr int first_abnormal_status = 126;

// The failures, if they are all that is known to be wrong and each can be excused.
TestResults excusable_failures(const RunReport& report, const Job& job,
                               const IsQuarantined& is_quarantined) {
  if (report.status <= 0 || report.status >= first_abnormal_status) return {};
  TestResults failures;
  for (const auto& [id, result] : report.results) {
    if (!is_failure(result.outcome)) continue;
    if (result.outcome == Outcome::cut_short || job.excludes(id) || !is_quarantined(id)) return {};
    failures.emplace(id, result);
  }
  return failures;
}

// Runners that stop early report the tests that they left as skipped, or as never finished.
void forget_unreached(TestResults& results) {
  const auto has_failed = [](const auto& test) { return test.second.outcome == Outcome::failed; };
  if (std::ranges::none_of(results, has_failed)) return;
  std::erase_if(results, [&](const auto& test) {
    return !has_failed(test) && test.second.outcome != Outcome::passed;
  });
}

}  // namespace

RunReport run_excusing(const Driver& driver, const Job& job, const Part& part,
                       const Arguments& forwarded, const IsQuarantined& is_quarantined) {
  RunReport report = driver.run(job, part, forwarded);
  if (part.fails_fast) forget_unreached(report.results);
  TestResults failures = excusable_failures(report, job, is_quarantined);
  if (failures.empty()) return report;

  job.show(fmt::format("testsift: only {} failed, so the others run again on their own.\n",
                       counted(failures.size(), "quarantined test")));
  Suite narrowed = job.suite;
  for (const auto& [id, result] : failures) narrowed.exclude.add(literal_pattern(id));
  const ScratchFolder scratch;
  RunReport rest = run_excusing(driver, job.in(scratch.path()).for_suite(narrowed), part, forwarded,
                                is_quarantined);
  // Where a test has two results, `merge` keeps the first.
  failures.merge(rest.results);
  failures.merge(report.results);
  rest.results = std::move(failures);
  return rest;
}

}  // namespace testsift
