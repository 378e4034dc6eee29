#include "lib/report/report.h"

#include <algorithm>
#include <map>

#include "lib/history/durations.h"
#include "lib/inspect/stats.h"

namespace testsift {
namespace {

// By id alone, as imported coverage and imported results need not name a suite.
void fill_in_durations(std::vector<TestRecord>& tests, const History& history) {
  std::map<std::string, uint64_t, std::less<>> by_id;
  for (const auto& [test, microseconds] : typical_durations(history)) by_id[test.id] = microseconds;
  for (TestRecord& test : tests) {
    if (test.result.microseconds) continue;
    const auto known = by_id.find(test.id);
    if (known != by_id.end()) test.result.microseconds = known->second;
  }
}

bool has_coverage(const MapHeader& header) {
  return std::ranges::any_of(
      header.batches, [](const Batch& batch) { return batch.origin != Origin::imports_only; });
}

std::optional<Run> last_selecting_run(const History& history) {
  const auto runs = history.runs();
  const auto last = std::find_if(runs.rbegin(), runs.rend(),
                                 [](const Run& run) { return run.selection.has_value(); });
  return last == runs.rend() ? std::nullopt : std::optional<Run>(*last);
}

}  // namespace

ReportContent gather_report(const ImpactMap& map, const Rules& rules, const History& history,
                            const ProgressListener& listener) {
  ReportContent report{.header = map.header(),
                       .impact = measure_impact(map, rules, listener),
                       .last_run = last_selecting_run(history),
                       .runs = history.runs().size(),
                       .accuracy = accuracy_of(history),
                       .flaky = flaky_tests(history)};
  fill_in_durations(report.impact.tests, history);
  if (has_coverage(map.header())) report.untested = gather_stats(map, rules).untouched_sources;
  return report;
}

}  // namespace testsift
