#include "formats/output/history.h"
#include "formats/output/json_values.h"

namespace testsift {
namespace {

OrderedJson with_name(const TestName& test, const OrderedJson& more) {
  OrderedJson object = {{"id", test.id}, {"suite", test.suite}};
  object.update(more);
  return object;
}

OrderedJson json_of(const Workload& workload) {
  return {{"tests", workload.tests},
          {"selected_tests", workload.selected_tests},
          {"seconds", workload.microseconds / 1e6},
          {"selected_seconds", workload.selected_microseconds / 1e6}};
}

OrderedJson json_of_run(const Run& run) {
  const auto json_of_failure = [](const PastFailure& failure) {
    return with_name(failure.test, {{"selected", failure.was_selected},
                                    {"quarantined", failure.was_quarantined}});
  };
  OrderedJson changed;
  if (run.selection) {
    changed = array_of(run.selection->changes,
                       [](const PastChange& change) { return change.reason.path; });
  }
  Workload workload;
  for (const PastSuite& suite : run.suites) workload.add(suite);
  return {{"key", run.key},
          {"time", time_text(run.time)},
          {"kind", name_of(run.kind)},
          {"commit", run.commit},
          {"content", run.content},
          {"variant", run.variant},
          {"shard", run.shard.text()},
          {"changed", changed},
          {"workload", json_of(workload)},
          {"failures", array_of(run.failures, json_of_failure)}};
}

OrderedJson json_of_trial(const Trial& trial) {
  const auto json_of_miss = [](const Miss& miss) {
    return with_name(miss.test, {{"flaky", miss.is_flaky}});
  };
  return {{"time", time_text(trial.time)},
          {"commit", trial.commit},
          {"runs", trial.runs},
          {"workload", json_of(trial.workload)},
          {"failures", trial.failures},
          {"misses", array_of(trial.misses, json_of_miss)}};
}

}  // namespace

std::string as_json(const RecentRuns& recent) {
  const auto json_of_failing = [](const FailingTest& failing) {
    return with_name(failing.test, {{"variant", failing.variant},
                                    {"time", time_text(failing.time)},
                                    {"seems_gone", failing.seems_gone}});
  };
  return json_document({{"total", recent.total},
                        {"runs", array_of(recent.runs, json_of_run)},
                        {"failing", array_of(recent.failing, json_of_failing)}});
}

std::string as_json(const Accuracy& accuracy) {
  return json_document({{"runs", accuracy.runs},
                        {"narrowed_changes", accuracy.narrowed_trials},
                        {"workload", json_of(accuracy.workload)},
                        {"failures", accuracy.failures},
                        {"misses", accuracy.misses},
                        {"failing_changes", accuracy.failing_trials},
                        {"changes_with_a_miss", accuracy.trials_with_a_miss},
                        {"changes_that_would_have_passed", accuracy.trials_that_would_have_passed},
                        {"miss_rate_bound", or_null(accuracy.miss_rate_bound())},
                        {"changes", array_of(accuracy.trials, json_of_trial)}});
}

std::string as_json(std::span<const FlakyTest> tests) {
  const auto json_of_flaky = [](const FlakyTest& flaky) {
    return with_name(flaky.test, {{"score", flaky.score()},
                                  {"failures", flaky.failures},
                                  {"runs", flaky.runs},
                                  {"contents", flaky.contents},
                                  {"last_failure", time_text(flaky.last_failure_time)},
                                  {"broken", flaky.is_broken()}});
  };
  return json_document({{"tests", array_of(tests, json_of_flaky)}});
}

}  // namespace testsift
