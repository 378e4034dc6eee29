#include "cmd/run_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/terminal.h"
#include "formats/output/history.h"
#include "formats/output/wording.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

size_t count_run(const SuiteRun& suite) {
  return std::ranges::count_if(suite.run.report.results, [](const auto& test) {
    return test.second.outcome != Outcome::skipped;
  });
}

std::string text_of(const SuiteRun& suite, size_t known_tests, Shard shard) {
  if (!suite.attempt && suite.was_stopped) return "stopped  not started, as another suite failed";
  if (!suite.attempt && suite.has_deferred)
    return "deferred not started, as the budget has no room";
  if (!suite.attempt && !shard.is_whole()) return "skipped  not started, no test in this shard";
  if (!suite.attempt) {
    return fmt::format("skipped  not started, skipped {}", counted(known_tests, "test"));
  }
  if (const std::optional<Failure>& failure = suite.attempt->failure) {
    return fmt::format("ERROR    {}; {}", failure->what(), failure->cure());
  }
  const size_t ran = count_run(suite);
  const size_t total = std::max(ran, known_tests);
  std::string extent = fmt::format("ran the whole suite, {}", counted(ran, "test"));
  if (suite.was_stopped) {
    extent = fmt::format("stopped after {}", counted(ran, "test"));
  } else if (!suite.run.missing.empty()) {
    extent += fmt::format(", as {} did not run", suite.run.missing.front());
  } else if (!shard.is_whole()) {
    extent = fmt::format("ran {} in this shard", counted(ran, "test"));
  } else if (suite.has_deferred) {
    extent = fmt::format("ran {} of {} within the budget", ran, counted(total, "test"));
  } else if (suite.was_narrowed) {
    extent = fmt::format("ran {} of {}, skipped {}", ran, counted(total, "test"), total - ran);
  }
  return fmt::format("{}   {}, {}", suite.has_failed() ? "FAILED" : "passed", extent,
                     duration_text(suite.attempt->microseconds));
}

}  // namespace

void print_summary(const SuiteRuns& runs, const Verdict& verdict, Shard shard) {
  size_t width = 0;
  for (const auto& [suite, run] : runs) width = std::max(width, verdict.suites[suite].name.size());
  std::vector<std::string> lines = {"summary"};
  for (const auto& [suite, run] : runs) {
    const SuiteVerdict& known = verdict.suites[suite];
    lines.push_back(
        fmt::format("  {:<{}}  {}", known.name, width, text_of(run, known.test_count, shard)));
    for (const std::string& id : run.quarantined) {
      lines.push_back(fmt::format("  {:<{}}  failed in quarantine: {}", "", width, id));
    }
  }
  print_note(lines);
}

void warn_if_nothing_ran(const SuiteRuns& runs) {
  bool has_started = false;
  for (const auto& [suite, run] : runs) {
    if (run.has_failed() || run.could_not_run() || count_run(run) > 0) return;
    has_started |= run.attempt.has_value();
  }
  if (has_started)
    print_note("warning: no test ran: the arguments after -- may fit no selected test");
}

void print_measurement(std::span<const NewRun> entries) {
  Workload workload;
  std::vector<std::string> misses;
  for (const NewRun& entry : entries) {
    for (const PastSuite& suite : entry.run.suites) workload.add(suite);
    for (const PastFailure& failure : entry.run.failures) {
      if (!failure.was_selected) misses.push_back("  MISSED " + text_of(failure.test));
    }
  }
  std::vector<std::string> lines = {
      fmt::format("the selection would have {}, and missed {}", savings_of(workload),
                  misses.empty() ? "no failure" : counted(misses.size(), "failure"))};
  append(lines, misses);
  print_note(lines);
}

}  // namespace testsift
