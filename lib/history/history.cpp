#include "lib/history/history.h"

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/bytes.h"
#include "lib/history/compression.h"

namespace testsift {
namespace {

// Names, outcomes and durations each lie together, which compresses far better than rows do.
struct ResultColumns {
  std::vector<TestName> tests;
  std::vector<Outcome> outcomes;
  std::vector<std::optional<uint64_t>> microseconds;

  static auto fields(auto& self) { return std::tie(self.tests, self.outcomes, self.microseconds); }
};

auto place_of(const StoredRun& run) {
  return std::tie(run.time, run.key);
}

// One report may have been imported in two places. Every history settles on the same copy.
bool is_preferred(const StoredRun& copy, const StoredRun& other) {
  return std::tie(copy.time, copy.packed_run, other.packed_results) <
         std::tie(other.time, other.packed_run, copy.packed_results);
}

}  // namespace

StoredRun StoredRun::pack(NewRun entry) {
  auto& [run, results] = entry;
  std::ranges::sort(results, {}, &PastResult::test);
  ResultColumns columns;
  for (PastResult& result : results) {
    columns.tests.push_back(std::move(result.test));
    columns.outcomes.push_back(result.outcome);
    columns.microseconds.push_back(result.microseconds);
  }
  std::string packed_run = compressed(encoded(run));
  return {std::move(run), std::move(packed_run), compressed(encoded(columns))};
}

StoredRun StoredRun::unpack(std::string packed_run, std::string packed_results) {
  Run run = decoded<Run>(decompressed(packed_run));
  if (run.kind > RunKind::imported_shadow) throw MalformedBytes("a run is of no known kind");
  if (run.shard.index >= run.shard.count) throw MalformedBytes("a run is of no shard");
  return {std::move(run), std::move(packed_run), std::move(packed_results)};
}

std::vector<PastResult> StoredRun::results() const {
  if (packed_results.empty()) return {};
  auto [tests, outcomes, microseconds] = decoded<ResultColumns>(decompressed(packed_results));
  if (outcomes.size() != tests.size() || microseconds.size() != tests.size()) {
    throw MalformedBytes("the results of a run are cut short");
  }
  if (std::ranges::any_of(outcomes, [](Outcome outcome) { return outcome > Outcome::failed; })) {
    throw MalformedBytes("a result is of no known kind");
  }
  std::vector<PastResult> results;
  results.reserve(tests.size());
  for (size_t i = 0; i < tests.size(); ++i) {
    results.push_back({std::move(tests[i]), outcomes[i], microseconds[i]});
  }
  return results;
}

size_t History::add(std::vector<StoredRun> runs, const HistoryLimits& limits) {
  std::map<std::string, size_t> positions;
  for (size_t i = 0; i < runs_.size(); ++i) positions.emplace(runs_[i].key, i);
  std::set<std::string> new_keys;
  for (StoredRun& run : runs) {
    const auto [known, is_new] = positions.emplace(run.key, runs_.size());
    if (is_new) {
      new_keys.insert(run.key);
      runs_.push_back(std::move(run));
    } else if (is_preferred(run, runs_[known->second])) {
      runs_[known->second] = std::move(run);
    }
  }
  std::ranges::sort(runs_, {}, place_of);
  drop_oldest(limits);
  return std::ranges::count_if(runs_, [&](const Run& run) { return new_keys.contains(run.key); });
}

// Whether a run stays depends only on newer ones, which is what makes merging associative.
void History::drop_oldest(const HistoryLimits& limits) {
  size_t run_bytes = 0;
  size_t result_bytes = 0;
  auto run = runs_.rbegin();
  for (; run != runs_.rend() && run_bytes < limits.runs; ++run) {
    if (result_bytes >= limits.results) run->packed_results.clear();
    run_bytes += run->packed_run.size();
    result_bytes += run->packed_results.size();
  }
  runs_.erase(runs_.begin(), run.base());
}

}  // namespace testsift
