// A fault can make a test spin, wait for ever or eat memory. So tests run under a forked worker,
// whose descendants are measured through /proc. Resource limits would not do: they count each
// process apart, and V8, Go and the JVM reserve far more address space than they use.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace testsift::backtest {

// Of a process and all its descendants.
struct Usage {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  uint64_t bytes = 0;  // The peak of resident memory.
};

struct Watched {
  Usage usage;
  bool gave_up = false;  // The limits were overrun so often that `work` was stopped too.
};

// Calls `work` in a child process, which stops its runners if this one dies. Past a limit the
// runners are killed and `work` goes on, so that it can say which test was cut short.
// No other thread may be running. Throws Failure after Ctrl-C.
Watched run_watched(const std::function<void()>& work, const std::optional<Usage>& limits);

}  // namespace testsift::backtest
