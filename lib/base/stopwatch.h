#pragma once

#include <chrono>
#include <cstdint>

namespace testsift {

// Starts when it is made.
class Stopwatch {
 public:
  [[nodiscard]] uint64_t microseconds() const {
    return (std::chrono::steady_clock::now() - start_) / std::chrono::microseconds(1);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace testsift
