#include <gtest/gtest.h>

#include "lib/history/failing.h"
#include "tests/unit/histories.h"

namespace testsift {
namespace {

using enum Outcome;

std::vector<FailingTest> after(std::vector<NewRun> entries) {
  return failing_after(history_of(std::move(entries)).runs());
}

TEST(FailingTests, OnlyAPassEndsAFailure) {
  for (const Outcome outcome : {skipped, cut_short, failed}) {
    EXPECT_EQ(after({run_of({{"f::a", failed}}), run_of({{"f::a", outcome}})}).size(), 1);
  }
  EXPECT_TRUE(after({run_of({{"f::a", cut_short}}), run_of({{"f::a", passed}})}).empty());
}

TEST(FailingTests, APassElsewhereDoesNotCount) {
  NewRun other_variant = run_of({{"f::a", passed}});
  other_variant.run.variant = "windows";
  NewRun other_suite = run_of({{"f::a", passed}});
  other_suite.results[0].test.suite = "bun";
  EXPECT_EQ(after({run_of({{"f::a", failed}}), other_variant, other_suite}).size(), 1);
}

TEST(FailingTests, ARenamedSuiteAnswersForItsOldName) {
  NewRun renamed = run_of({{"f::a", passed}});
  renamed.results[0].test.suite = renamed.run.suites[0].name = "api";
  EXPECT_TRUE(after({run_of({{"f::a", failed}}), renamed}).empty());
}

TEST(FailingTests, AFileThatCouldNotLoadRecoversThroughItsTests) {
  EXPECT_TRUE(after({run_of({{"f", failed}}), run_of({{"f::a", passed}})}).empty());
}

TEST(FailingTests, AFileRecoversThoughItSkipsOneOfItsTests) {
  NewRun ran = run_of({{"f", skipped}});
  EXPECT_EQ(after({run_of({{"f", failed}}), ran}).size(), 1);
  ran.results[0].microseconds = 10;
  EXPECT_TRUE(after({run_of({{"f", failed}}), ran}).empty());
}

TEST(FailingTests, ATestSeemsGoneOnceItsFileRunsGreenWithoutIt) {
  const auto seems_gone_after = [](const NewRun& later) {
    return after({run_of({{"f::a", failed}}), later}).at(0).seems_gone;
  };
  NewRun sibling = run_of({{"f::b", passed}});
  EXPECT_TRUE(seems_gone_after(sibling));
  EXPECT_FALSE(seems_gone_after(run_of({{"f::b", failed}})));
  EXPECT_FALSE(seems_gone_after(run_of({{"g::b", passed}})));
}

TEST(FailingTests, ShardsShowThatATestIsGoneOnlyTogether) {
  const auto seems_gone_after = [](Outcome outcome, uint32_t index, const std::string& content) {
    NewRun first = run_of({{"f::b", passed}});
    NewRun second = run_of({{"f::c", outcome}}, content);
    first.run.shard = {0, 2};
    second.run.shard = {index, 2};
    return after({run_of({{"f::a", failed}}), first, second}).at(0).seems_gone;
  };
  EXPECT_TRUE(seems_gone_after(passed, 1, "content"));
  EXPECT_FALSE(seems_gone_after(failed, 1, "content"));
  EXPECT_FALSE(seems_gone_after(passed, 0, "content"));
  EXPECT_FALSE(seems_gone_after(passed, 1, "other"));
}

}  // namespace
}  // namespace testsift
