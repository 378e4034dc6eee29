#include <fmt/chrono.h>

#include <cmath>

#include "formats/output/history.h"
#include "formats/output/page.h"
#include "formats/output/wording.h"

namespace testsift {
namespace {

void add_run(Page& page, const Run& run) {
  Workload workload;
  for (const PastSuite& suite : run.suites) workload.add(suite);
  page.line("{}  {:.12}  {:<15}  {}, {} failed, {}{}{}", time_text(run.time), run.commit,
            name_of(run.kind), counted(workload.tests, "test"), run.failures.size(),
            duration_text(workload.microseconds),
            run.shard.is_whole() ? "" : ", shard " + run.shard.text(),
            run.variant.empty() ? "" : ", " + run.variant);
}

void add_misses(Page& page, const Accuracy& accuracy) {
  if (accuracy.misses == 0) return;
  page.heading("Missed");
  for (const Trial& trial : accuracy.trials) {
    for (const Miss& miss : trial.misses) {
      page.line("  {}  {:.12}  {}{}", time_text(trial.time), trial.commit, text_of(miss.test),
                miss.is_flaky ? ", which is flaky" : "");
    }
  }
}

}  // namespace

std::string text_of(const TestName& test) {
  if (test.id.empty()) return fmt::format("the runner of {}, which named no test", test.suite);
  return test.suite.empty() ? test.id : fmt::format("{} ({})", test.id, test.suite);
}

std::string savings_of(const Workload& workload) {
  std::string skipped = fmt::format("skipped {} of {}", workload.tests - workload.selected_tests,
                                    counted(workload.tests, "test"));
  if (workload.microseconds == 0) return skipped;
  const uint64_t saved = workload.microseconds - workload.selected_microseconds;
  return fmt::format("{}, saved {} of {} ({}%)", skipped, duration_text(saved),
                     duration_text(workload.microseconds), 100 * saved / workload.microseconds);
}

std::string time_text(uint64_t unix_milliseconds) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(unix_milliseconds / 1000)));
}

std::string as_text(const RecentRuns& recent) {
  if (recent.total == 0) return "No run is in the history yet.\n";
  Page page;
  page.line("The last {} of {}", recent.runs.size(), counted(recent.total, "run"));
  for (const Run& run : recent.runs) add_run(page, run);
  page.heading(fmt::format("Failing: {}", recent.failing.size()));
  for (const FailingTest& failing : recent.failing) {
    page.line("  {}  {}{}{}", time_text(failing.time), text_of(failing.test),
              failing.variant.empty() ? "" : ", in " + failing.variant,
              failing.seems_gone ? ", which seems to be gone" : "");
  }
  return page.finish();
}

std::string as_text(const Accuracy& accuracy) {
  if (accuracy.runs == 0) {
    return "Nothing is measured yet: use `testsift run --shadow`, or set \"full_suite_every\".\n";
  }
  Page page;
  page.line("Sample: {} of {}, of which the selection narrowed {}.",
            counted(accuracy.runs, "full run"), counted(accuracy.trials.size(), "change"),
            accuracy.narrowed_trials);
  page.line("It would have {}.", savings_of(accuracy.workload));
  const std::optional<double> bound = accuracy.miss_rate_bound();
  if (!bound) {
    page.line("No failure has been seen yet in a narrowed change, so its accuracy is unknown.");
    return page.finish();
  }
  page.line("It caught {} of {}, and missed {}.", accuracy.failures - accuracy.misses,
            counted(accuracy.failures, "failure"), accuracy.misses);
  page.line("Of {}, {} had a miss, and {} would have passed.",
            counted(accuracy.failing_trials, "failing change"), accuracy.trials_with_a_miss,
            accuracy.trials_that_would_have_passed);
  page.line("With 95% confidence, at most {:.1f}% of failing changes have a miss.",
            std::ceil(*bound * 1000) / 10);
  add_misses(page, accuracy);
  return page.finish();
}

std::string as_text(std::span<const FlakyTest> tests) {
  if (tests.empty()) return "No test has both passed and failed on the same content.\n";
  Page page;
  page.line("Score  {:<14}  {:<20}  Test", "Failed", "Last");
  for (const FlakyTest& flaky : tests) {
    page.line("{:5.2f}  {:<14}  {}  {}{}", flaky.score(),
              fmt::format("{} of {}", flaky.failures, flaky.runs),
              time_text(flaky.last_failure_time), text_of(flaky.test),
              flaky.is_broken() ? ", which now fails every time" : "");
  }
  return page.finish();
}

}  // namespace testsift
