#include "lib/merge/shards.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "lib/base/failure.h"

namespace testsift {

void join_shards(std::span<Evidence> evidence) {
  std::map<std::pair<std::string, uint32_t>, std::set<uint32_t>> indexes_by_suite_and_count;
  for (Evidence& source : evidence) {
    indexes_by_suite_and_count[{source.suite, source.shard.count}].insert(source.shard.index);
    source.shard = {};
  }
  for (const auto& [recording, indexes] : indexes_by_suite_and_count) {
    const auto& [suite, count] = recording;
    std::vector<std::string> missing;
    for (uint32_t index = 0; index < count; ++index) {
      if (!indexes.contains(index)) missing.push_back(Shard{index, count}.text());
    }
    if (missing.empty()) continue;
    throw Failure(
        fmt::format("the recording of {} lacks shard {}", suite, fmt::join(missing, ", ")),
        fmt::format("add the map of `testsift record --shard {}`", missing.front()));
  }
}

}  // namespace testsift
