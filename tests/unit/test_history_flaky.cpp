#include <gtest/gtest.h>

#include "lib/history/flaky.h"
#include "tests/unit/histories.h"

namespace testsift {
namespace {

NewRun pass(const char* content) {
  return run_of({{"t", Outcome::passed}}, content);
}

NewRun fail(const char* content) {
  return run_of({{"t", Outcome::failed}}, content);
}

TEST(FlakyTests, BreakingAndFixingIsNotFlaky) {
  EXPECT_TRUE(flaky_tests(history_of({pass("a"), fail("b"), fail("b"), pass("c")})).empty());
}

TEST(FlakyTests, OnlyLikeRunsAreCompared) {
  NewRun other_variant = pass("a");
  other_variant.run.variant = "windows";
  NewRun other_arguments = pass("a");
  other_arguments.run.arguments = "1234";
  EXPECT_TRUE(flaky_tests(history_of({fail("a"), other_variant, other_arguments})).empty());
  EXPECT_TRUE(flaky_tests(history_of({fail(""), pass("")})).empty());
}

TEST(FlakyTests, TheScoreLeavesOutContentThatNeverPassed) {
  const auto flaky =
      flaky_tests(history_of({fail("a"), pass("a"), pass("b"), pass("c"), fail("d"), fail("d")}));
  ASSERT_EQ(flaky.size(), 1);
  EXPECT_EQ(flaky[0].score(), 0.25);
  EXPECT_FALSE(flaky[0].is_broken());
}

TEST(FlakyTests, AFlakyTestCanBreak) {
  const History history = history_of({fail("a"), pass("a"), fail("b"), fail("b"), fail("c")});
  EXPECT_TRUE(flaky_tests(history).at(0).is_broken());
}

}  // namespace
}  // namespace testsift
