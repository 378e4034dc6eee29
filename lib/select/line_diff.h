#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace testsift {

// Old lines that give way to new ones. Positions count from 0, and ends are excluded.
struct Hunk {
  uint32_t old_start = 0;
  uint32_t old_end = 0;
  uint32_t new_start = 0;
  uint32_t new_end = 0;

  bool operator==(const Hunk&) const = default;
};

// With thousands of edited lines, the whole text comes back as one hunk, which bounds the time.
std::vector<Hunk> diff_lines(std::span<const std::string_view> before,
                             std::span<const std::string_view> after);

}  // namespace testsift
