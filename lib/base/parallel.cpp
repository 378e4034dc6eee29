#include "lib/base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace testsift {

size_t worker_count() {
  static const size_t count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }();
  return count;
}

void parallel_for(size_t count, const std::function<void(size_t index, size_t worker)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex failure_lock;
  std::exception_ptr failure;
  size_t failed_index = count;

  const auto drain = [&](size_t worker) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        work(index, worker);
      } catch (...) {
        next = count;
        const std::scoped_lock guard(failure_lock);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t worker = 1; worker < std::min(count, worker_count()); ++worker) {
      threads.emplace_back(drain, worker);
    }
    drain(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace testsift
