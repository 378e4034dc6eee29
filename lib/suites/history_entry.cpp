#include "lib/suites/history_entry.h"

#include <fmt/format.h>

#include "lib/base/lists.h"
#include "lib/runners/drivers.h"

namespace testsift {
namespace {

PastReason past_form_of(const Reason& reason) {
  return {std::string(info_of(reason.code).name), reason.path, reason.message()};
}

bool was_selected(const SuiteResults& suite, const std::string& id) {
  if (!suite.selected) return false;
  const Part& part = *suite.selected;
  const Driver& driver = *find_driver(suite.suite.runner);
  if (part.holds(id) || part.holds(driver.function_of(id)) ||
      part.holds(fmt::format("{}::{}", container_of(id), driver.every_test))) {
    return true;
  }
  // Any one of its tests would have shown that a file or package cannot be loaded.
  const auto next = part.only->lower_bound(id + "::");
  return next != part.only->end() && container_of(*next) == id;
}

}  // namespace

PastSelection selection_of(const Verdict& verdict) {
  PastSelection selection{.runs_everything = verdict.runs_everything,
                          .selected = verdict.selected,
                          .total = verdict.total,
                          .selected_microseconds = verdict.selected_microseconds,
                          .total_microseconds = verdict.total_microseconds};
  for (const Reason& reason : verdict.reasons) {
    if (selection.reasons.size() == PastSelection::most_listed) break;
    selection.reasons.push_back(past_form_of(reason));
  }
  for (const ChangeVerdict& change : verdict.changes) {
    if (selection.changes.size() == PastSelection::most_listed) break;
    selection.changes.push_back({past_form_of(change.reason), std::string(name_of(change.edit)),
                                 change.is_drift, change.test_count});
  }
  return selection;
}

void add_suite(NewRun& entry, const SuiteResults& suite, const PastFailures& past) {
  std::set<std::string_view> failing;
  for (const FailedTest& test : past.tests) failing.insert(test.id);
  const bool measures_misses = entry.run.measures_misses();
  PastSuite& counts = entry.run.suites.emplace_back(PastSuite{suite.suite.name, suite.extent});
  size_t unexcused = 0;
  for (const auto& [id, result] : suite.report.results) {
    const TestName test{suite.suite.name, id};
    entry.results.push_back({test, result.outcome, result.microseconds});
    const bool is_selected = !measures_misses || was_selected(suite, id);
    const uint64_t ran = result.outcome != Outcome::skipped ? 1 : 0;
    const uint64_t microseconds = result.microseconds.value_or(0);
    counts.tests += ran;
    counts.microseconds += microseconds;
    counts.selected_tests += is_selected ? ran : 0;
    counts.selected_microseconds += is_selected ? microseconds : 0;
    if (!is_failure(result.outcome)) continue;
    const bool is_quarantined = holds(suite.quarantined, id);
    entry.run.failures.push_back({test, is_selected, failing.contains(id), is_quarantined});
    unexcused += is_quarantined ? 0 : 1;
  }
  if (suite.report.status != 0 && unexcused == 0) {
    entry.run.failures.push_back({{suite.suite.name, ""}, suite.selected.has_value()});
  }
}

}  // namespace testsift
