#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "lib/shards/deal.h"

namespace testsift {

// Gathers one suite's tests into tasks, and estimates what has not been measured.
class TaskList {
 public:
  // Tests with the same lineage make one task.
  void add_test(const Lineage& lineage, std::optional<uint64_t> microseconds);
  // Something that holds an unknown number of tests. It has no effect if any of them is added.
  void add_unknown(const Lineage& lineage) { tallies_.try_emplace(lineage); }

  [[nodiscard]] std::vector<Task> finish(
      uint32_t suite, const std::function<bool(const Lineage&)>& is_selected) const;

 private:
  struct Tally {
    uint64_t microseconds = 0;
    uint64_t measured = 0;
    uint64_t unmeasured = 0;

    void add(std::optional<uint64_t> duration);
  };

  [[nodiscard]] uint64_t typical_test() const;
  [[nodiscard]] uint64_t typical_file() const;

  std::map<Lineage, Tally> tallies_;
  Tally total_;
};

}  // namespace testsift
