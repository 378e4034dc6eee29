#include <gtest/gtest.h>

#include "lib/history/accuracy.h"
#include "tests/unit/histories.h"

namespace testsift {
namespace {

// A selection of 1 test in 10, of which `t` failed.
NewRun shadow_run(const char* content, bool was_selected) {
  NewRun entry = run_of({{"t", Outcome::failed}}, content);
  entry.run.kind = RunKind::shadow;
  entry.run.suites[0].tests = 10;
  entry.run.suites[0].selected_tests = 1;
  entry.run.failures[0].was_selected = was_selected;
  return entry;
}

TEST(Accuracy, RetriesAreOneSample) {
  const Accuracy accuracy = accuracy_of(
      history_of({shadow_run("a", false), shadow_run("a", false), shadow_run("b", true)}));
  EXPECT_EQ(accuracy.runs, 3);
  EXPECT_EQ(accuracy.trials.size(), 2);
  EXPECT_EQ(accuracy.failures, 2);
  EXPECT_EQ(accuracy.misses, 1);
  EXPECT_EQ(accuracy.trials_that_would_have_passed, 1);
}

TEST(Accuracy, FailuresThatCouldNotHaveBeenMissedAreNoEvidence) {
  NewRun failing_already = shadow_run("a", true);
  failing_already.run.failures[0].was_failing = true;
  NewRun not_narrowed = shadow_run("b", true);
  not_narrowed.run.suites[0].selected_tests = 10;
  const Accuracy accuracy =
      accuracy_of(history_of({failing_already, not_narrowed, run_of({{"t", Outcome::failed}})}));
  EXPECT_EQ(accuracy.runs, 2);
  EXPECT_EQ(accuracy.failures, 0);
  EXPECT_FALSE(accuracy.miss_rate_bound());
}

TEST(Accuracy, AMissThatPassedOnTheSameContentIsMarked) {
  const Accuracy accuracy = accuracy_of(history_of(
      {shadow_run("a", false), shadow_run("b", false), run_of({{"t", Outcome::passed}}, "b")}));
  EXPECT_FALSE(accuracy.trials.at(0).misses.at(0).is_flaky);
  EXPECT_TRUE(accuracy.trials.at(1).misses.at(0).is_flaky);
}

TEST(Accuracy, TheBoundIsClopperPearsons) {
  const auto bound = [](size_t misses, size_t trials) {
    return Accuracy{.failing_trials = trials, .trials_with_a_miss = misses}
        .miss_rate_bound()
        .value();
  };
  EXPECT_NEAR(bound(0, 59), 0.0495, 1e-4);
  EXPECT_NEAR(bound(1, 10), 0.3942, 1e-4);
  EXPECT_EQ(bound(3, 3), 1);
}

}  // namespace
}  // namespace testsift
