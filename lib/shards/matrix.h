#pragma once

#include <cstdint>
#include <vector>

#include "lib/shards/deal.h"

namespace testsift {

struct MatrixLimits {
  uint64_t microseconds_a_job = 0;
  uint32_t most_jobs = 1;
};

// The expected time of each job, for the fewest jobs that keep to the limits. A task that is over
// the time by itself sets the pace, since more jobs would end no sooner. There is at least one.
Loads size_matrix(const std::vector<Task>& tasks, bool runs_all_tasks, const MatrixLimits& limits);

}  // namespace testsift
