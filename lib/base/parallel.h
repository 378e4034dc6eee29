#pragma once

#include <cstddef>
#include <functional>

namespace testsift {

// The cores that this process may use.
size_t worker_count();

// Calls `work(index, worker)` for each index below `count`, with `worker < worker_count()`.
// If calls throw, the exception of the lowest index is rethrown, so that errors are repeatable.
void parallel_for(size_t count, const std::function<void(size_t index, size_t worker)>& work);

}  // namespace testsift
