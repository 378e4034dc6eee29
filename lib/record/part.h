#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace testsift {

// Which of a suite's tests to record or run.
struct Part {
  // Nothing for all of them, and never an empty set. A file or package stands for its tests.
  std::optional<std::set<std::string, std::less<>>> only;
  uint32_t shard = 0;  // From 0.
  uint32_t shard_count = 1;

  [[nodiscard]] bool is_whole() const { return !only && shard_count == 1; }

  // Whether a test belongs here. Each id is in one shard, the same on every machine.
  [[nodiscard]] bool holds(std::string_view id) const;
  [[nodiscard]] std::vector<std::string> filter(std::vector<std::string> ids) const;
};

}  // namespace testsift
