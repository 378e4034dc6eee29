#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/snapshot.h"

namespace testsift {

// Finds files by the last parts of their paths, whether accents are composed or not.
class SuffixIndex {
 public:
  struct Entry {
    std::string backwards;  // "/src/a.py", reversed.
    NodeId file;
  };

  SuffixIndex(const Snapshot& snapshot, bool ignore_case)
      : snapshot_(&snapshot), ignore_case_(ignore_case) {}

  // The files whose path is `tail`, or ends in a slash and `tail`.
  std::span<const Entry> ending_in(std::string_view tail);
  std::optional<NodeId> find(std::string_view path);

 private:
  [[nodiscard]] std::string key_for(std::string_view tail) const;

  const Snapshot* snapshot_;
  bool ignore_case_;
  std::vector<Entry> entries_;  // Sorted. Built on first use, as most reports never need it.
};

}  // namespace testsift
