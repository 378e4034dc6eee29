#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

namespace testsift {

// One of `count` parts of some work.
struct Shard {
  uint32_t index = 0;  // From 0.
  uint32_t count = 1;

  [[nodiscard]] bool is_whole() const { return count == 1; }
  [[nodiscard]] std::string text() const;  // As people write it, from 1: "2/3".
  static auto fields(auto& self) { return std::tie(self.index, self.count); }
};

// The reverse of Shard::text. Throws Failure.
Shard parse_shard(std::string_view text);

}  // namespace testsift
