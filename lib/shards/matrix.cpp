#include "lib/shards/matrix.h"

#include <algorithm>

namespace testsift {

Loads size_matrix(const std::vector<Task>& tasks, bool runs_all_tasks, const MatrixLimits& limits) {
  uint64_t total = 0;
  uint64_t pace = std::max<uint64_t>(limits.microseconds_a_job, 1);
  for (const Task& task : tasks) {
    if (!runs_all_tasks && !task.is_selected) continue;
    total += task.microseconds;
    pace = std::max(pace, task.microseconds);
  }
  const auto loads_of = [&](uint32_t jobs) {
    const Deal dealt = deal(tasks, jobs);
    return runs_all_tasks ? dealt.whole_loads : dealt.selected_loads;
  };
  // The balance is only sought to within 1%, so the longest task may get some company.
  const uint64_t acceptable = pace == limits.microseconds_a_job ? pace : pace + (pace / 100);
  for (uint32_t jobs = std::clamp<uint64_t>((total + pace - 1) / pace, 1, limits.most_jobs);;
       ++jobs) {
    Loads loads = loads_of(jobs);
    if (jobs == limits.most_jobs || std::ranges::max(loads) <= acceptable) return loads;
  }
}

}  // namespace testsift
