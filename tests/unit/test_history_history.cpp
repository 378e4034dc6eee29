#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "lib/base/lists.h"
#include "lib/history/durations.h"
#include "lib/history/store.h"
#include "tests/unit/histories.h"

namespace testsift {
namespace {

using Runs = std::vector<StoredRun>;
using Bytes = std::vector<std::pair<std::string, std::string>>;

constexpr HistoryLimits tight = {.runs = 1500, .results = 600};

Bytes bytes_of(const History& history) {
  Bytes bytes;
  for (const StoredRun& run : history.runs())
    bytes.emplace_back(run.packed_run, run.packed_results);
  return bytes;
}

History merged(const std::vector<Runs>& parts, const HistoryLimits& limits) {
  History history;
  for (const Runs& part : parts) history.add(part, limits);
  return history;
}

// Each seed gives 40 runs of unlike sizes, some at the same time, dealt to jobs that overlap.
class MergeProperty : public testing::TestWithParam<int> {
 protected:
  MergeProperty() {
    for (int number = 0; number < 40; ++number) {
      Outcomes outcomes;
      for (size_t test = random() % 12; test < 12; ++test) {
        outcomes.emplace_back("t::" + std::to_string(test),
                              random() % 5 == 0 ? Outcome::failed : Outcome::passed);
      }
      NewRun entry = run_of(outcomes);
      entry.run.key = std::to_string(number);
      entry.run.time = random() % 30;
      all.push_back(StoredRun::pack(entry));
      for (int copy = 0; copy < 2; ++copy) jobs[random() % jobs.size()].push_back(all.back());
    }
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  Runs all;
  std::vector<Runs> jobs = std::vector<Runs>(4);
};

TEST_P(MergeProperty, OrderAndRepetitionMakeNoDifference) {
  for (const HistoryLimits& limits : {HistoryLimits{}, tight}) {
    std::vector<Runs> parts = jobs;
    append(parts, jobs);
    std::ranges::shuffle(parts, random);
    EXPECT_EQ(bytes_of(merged(parts, limits)), bytes_of(merged({all}, limits)));
  }
  EXPECT_EQ(merged(jobs, {}).runs().size(), all.size());
}

TEST_P(MergeProperty, GroupingMakesNoDifferenceThoughEachGroupDropsRuns) {
  const Runs left = merged({jobs[0], jobs[1]}, tight).take_runs();
  const Runs right = merged({jobs[2], jobs[3]}, tight).take_runs();
  EXPECT_EQ(bytes_of(merged({right, left}, tight)), bytes_of(merged({all}, tight)));
}

TEST_P(MergeProperty, TheNewestRunsStayWithinTheLimits) {
  const History history = merged(jobs, tight);
  ASSERT_LT(history.runs().size(), all.size());
  EXPECT_EQ(history.runs().back().time, std::ranges::max(all, {}, &testsift::Run::time).time);
  EXPECT_FALSE(history.runs().back().results().empty());
  EXPECT_TRUE(history.runs().front().results().empty());
  size_t run_bytes = 0;
  for (const StoredRun& run : history.runs().subspan(1)) run_bytes += run.packed_run.size();
  EXPECT_LT(run_bytes, tight.runs);
}

TEST_P(MergeProperty, TheStoredFailuresAreThoseOfAReplay) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "history.db";
  std::ranges::shuffle(jobs, random);
  size_t added = 0;
  for (const Runs& job : jobs) added += add_to_history(path, job);
  append_to_history(path, {run_of({{"t::11", Outcome::passed}, {"t::12", Outcome::failed}})});
  EXPECT_EQ(added, all.size());
  EXPECT_EQ(read_failing_tests(path), failing_after(read_history(path).runs()));
}

INSTANTIATE_TEST_SUITE_P(Seeds, MergeProperty, testing::Range(0, 25));

TEST(History, AReportImportedInTwoPlacesCountsOnceAsTheEarlier) {
  const Runs early = {StoredRun::pack({{.key = "report", .time = 1}})};
  const Runs late = {StoredRun::pack({{.key = "report", .time = 2}})};
  EXPECT_EQ(bytes_of(merged({early, late}, {})), bytes_of(merged({early}, {})));
  EXPECT_EQ(bytes_of(merged({late, early}, {})), bytes_of(merged({early}, {})));
}

TEST(History, ATypicalDurationIsTheMedianOfRecentRunsThatDidNotFail) {
  std::vector<NewRun> entries;
  for (const uint64_t microseconds : {900, 900, 900, 10, 20, 30, 40, 800, 5}) {
    entries.push_back(run_of({{"t", microseconds == 5 ? Outcome::failed : Outcome::passed}}));
    entries.back().results[0].microseconds = microseconds;
  }
  EXPECT_EQ(typical_durations(history_of(entries)).at({"unit", "t"}), 30);
}

}  // namespace
}  // namespace testsift
