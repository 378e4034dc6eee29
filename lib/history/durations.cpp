#include "lib/history/durations.h"

#include <algorithm>

namespace testsift {
namespace {

constexpr size_t samples_wanted = 5;
// Older results would cost time to unpack, and say little about today.
constexpr size_t most_bytes_read = size_t{4} << 20;

}  // namespace

std::map<TestName, uint64_t> typical_durations(const History& history) {
  std::map<TestName, std::vector<uint64_t>> samples;
  size_t bytes_read = 0;
  const std::span<const StoredRun> runs = history.runs();
  for (auto run = runs.rbegin(); run != runs.rend() && bytes_read < most_bytes_read; ++run) {
    bytes_read += run->packed_results.size();
    for (PastResult& result : run->results()) {
      // A failure may have ended early, or waited for a time limit.
      if (!result.microseconds || is_failure(result.outcome)) continue;
      std::vector<uint64_t>& times = samples[std::move(result.test)];
      if (times.size() < samples_wanted) times.push_back(*result.microseconds);
    }
  }
  std::map<TestName, uint64_t> durations;
  for (auto& [test, times] : samples) {
    std::ranges::sort(times);
    durations.emplace_hint(durations.end(), test, times[times.size() / 2]);
  }
  return durations;
}

}  // namespace testsift
