#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace testsift {

// Told how far a stage has come, from 0 to 1. It may be called from any thread, and may be empty.
using ProgressListener = std::function<void(std::string_view stage, double fraction)>;

// Counts one stage's work.
class Progress {
 public:
  Progress(const ProgressListener& listener, std::string stage, uint64_t total)
      : listener_(&listener), stage_(std::move(stage)), total_(total) {}

  void advance(uint64_t amount) {
    const auto done = static_cast<double>(done_ += amount);
    if (*listener_ && total_ != 0) (*listener_)(stage_, done / static_cast<double>(total_));
  }

 private:
  const ProgressListener* listener_;
  std::string stage_;
  uint64_t total_;
  std::atomic<uint64_t> done_ = 0;
};

}  // namespace testsift
