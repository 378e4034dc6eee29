// The run history as a plain value: a set of runs, from which all else is derived. Merging is a
// union followed by dropping the oldest, so order and repetition make no difference.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/history/run.h"

namespace testsift {

struct NewRun {
  Run run;
  std::vector<PastResult> results;
};

// A run, with the compressed bytes that stand for it in every history.
struct StoredRun : Run {
  std::string packed_run;
  std::string packed_results;  // Empty once they have made room for newer ones.

  // Both throw MalformedBytes.
  static StoredRun unpack(std::string packed_run, std::string packed_results);
  [[nodiscard]] std::vector<PastResult> results() const;  // Sorted by test.

  static StoredRun pack(NewRun entry);
};

// In compressed bytes. The run that crosses a limit is the last to be kept.
struct HistoryLimits {
  size_t runs = size_t{8} << 20;
  size_t results = size_t{32} << 20;
};

class History {
 public:
  // Oldest first.
  [[nodiscard]] std::span<const StoredRun> runs() const { return runs_; }
  [[nodiscard]] std::vector<StoredRun> take_runs() && { return std::move(runs_); }

  // Returns how many of them were new and recent enough to keep.
  size_t add(std::vector<StoredRun> runs, const HistoryLimits& limits = {});

 private:
  void drop_oldest(const HistoryLimits& limits);

  std::vector<StoredRun> runs_;
};

}  // namespace testsift
