// Deals tests to shards.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "lib/shards/balance.h"

namespace testsift {

// A test's file or package, its function and its own id. Neighbours are equal where it lacks one.
using Lineage = std::array<std::string, 3>;

// The least that a shard can be given.
struct Task {
  uint32_t suite = 0;
  Lineage lineage;
  uint64_t microseconds = 0;  // An estimate, unless it is measured. Never 0.
  bool is_measured = false;
  bool is_selected = false;
};

struct Deal {
  std::vector<uint32_t> shards;  // By task.
  Loads selected_loads;
  Loads whole_loads;
};

// `tasks` are distinct, and sorted by suite and lineage. The selected ones are balanced first, and
// the others on top of them. So a job that has its own reason to run more still agrees with the
// rest on who runs what. A file or function stays in one piece unless that costs over 1% in the
// longest shard.
Deal deal(const std::vector<Task>& tasks, uint32_t shard_count);

}  // namespace testsift
