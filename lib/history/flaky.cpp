#include "lib/history/flaky.h"

#include <algorithm>
#include <map>

namespace testsift {
namespace {

struct Tally {
  size_t passes = 0;
  size_t failures = 0;
  uint64_t last_failure_time = 0;
};

using Conditions = std::tuple<std::string_view, std::string_view, std::string_view>;

struct Record {
  std::map<Conditions, Tally> tallies;
  size_t failures_in_a_row = 0;

  void add(const Run& run, Outcome outcome) {
    if (outcome != Outcome::passed && outcome != Outcome::failed) return;
    failures_in_a_row = outcome == Outcome::failed ? failures_in_a_row + 1 : 0;
    if (run.content.empty()) return;
    Tally& tally = tallies[run.conditions()];
    ++(outcome == Outcome::failed ? tally.failures : tally.passes);
    if (outcome == Outcome::failed) tally.last_failure_time = run.time;
  }
};

FlakyTest summary_of(const TestName& test, const Record& record) {
  FlakyTest flaky{.test = test, .failures_in_a_row = record.failures_in_a_row};
  for (const auto& [conditions, tally] : record.tallies) {
    if (tally.passes == 0) continue;
    flaky.runs += tally.passes + tally.failures;
    flaky.failures += tally.failures;
    flaky.contents += tally.failures > 0 ? 1 : 0;
    flaky.last_failure_time = std::max(flaky.last_failure_time, tally.last_failure_time);
  }
  return flaky;
}

}  // namespace

std::vector<FlakyTest> flaky_tests(const History& history) {
  std::map<TestName, Record> records;
  for (const Run& run : history.runs()) {
    for (const PastFailure& failure : run.failures) records.try_emplace(failure.test);
  }
  if (records.empty()) return {};
  for (const StoredRun& run : history.runs()) {
    for (const PastResult& result : run.results()) {
      const auto record = records.find(result.test);
      if (record != records.end()) record->second.add(run, result.outcome);
    }
  }
  std::vector<FlakyTest> flaky;
  for (const auto& [test, record] : records) {
    if (FlakyTest summary = summary_of(test, record); summary.failures > 0) {
      flaky.push_back(std::move(summary));
    }
  }
  std::ranges::stable_sort(flaky, std::greater(), &FlakyTest::score);
  return flaky;
}

}  // namespace testsift
