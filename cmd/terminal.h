// All printing: results to stdout, and everything else to stderr.
#pragma once

#include <chrono>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "lib/base/progress.h"

namespace testsift {

// Throws Failure if it cannot all be written, so that a cut list never passes for a selection.
void print_result(std::string_view text);

// The first line is marked as ours, and the rest follow as they are.
void print_note(std::span<const std::string> lines);
void print_note(const std::string& line);

bool wants_colour();

// Appears on a terminal only, once the work has lasted long enough to wonder about.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  [[nodiscard]] const ProgressListener& listener() const { return listener_; }

 private:
  void draw(std::string_view stage, double fraction);

  ProgressListener listener_;
  std::mutex lock_;
  std::chrono::steady_clock::time_point next_draw_;
  bool is_drawn_ = false;
};

}  // namespace testsift
