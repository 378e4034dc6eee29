#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lib/base/bytes.h"

namespace testsift {

// Above any real file, and low enough that a wild number cannot exhaust memory.
inline constexpr uint32_t highest_line = 10'000'000;

// Lines count from 1, and both ends are included.
struct LineRange {
  uint32_t first = 0;
  uint32_t last = 0;

  [[nodiscard]] bool holds(uint32_t line) const { return first <= line && line <= last; }
  bool operator==(const LineRange&) const = default;
  auto operator<=>(const LineRange&) const = default;
  static auto fields(auto& self) { return std::tie(self.first, self.last); }
};

// A set of line numbers, as a bitmap. It is packed as a count of non-empty 64-bit words, then
// for each its distance from the previous one and its eight bytes.
class LineSet {
 public:
  LineSet() = default;
  explicit LineSet(LineRange range) { add(range); }

  static LineSet unpacked(std::string_view packed);

  // `line` is at most highest_line.
  void add(uint32_t line) { add_word(line / 64, uint64_t{1} << (line % 64)); }
  void add(LineRange range);
  void add(const LineSet& other);
  void add_word(size_t index, uint64_t bits) {
    if (index >= words_.size()) words_.resize(index + 1);
    words_[index] |= bits;
  }
  void add_packed(std::string_view packed);
  void clear() { words_.clear(); }

  [[nodiscard]] bool empty() const { return last() == 0; }
  [[nodiscard]] bool holds(uint32_t line) const;
  [[nodiscard]] bool overlaps(LineRange range) const;
  [[nodiscard]] bool overlaps(const LineSet& other) const;
  [[nodiscard]] bool overlaps_packed(std::string_view packed) const;
  [[nodiscard]] uint32_t last() const;  // 0 if there is none.
  [[nodiscard]] std::vector<uint32_t> list() const;

  [[nodiscard]] size_t packed_size_limit() const {
    return longest_varint + words_.size() * (longest_varint + sizeof(uint64_t));
  }
  char* pack_into(char* out) const;  // Returns the end of what it wrote.
  [[nodiscard]] std::string packed() const;

 private:
  std::vector<uint64_t> words_;
};

// Reads past one packed LineSet, and returns its bytes.
std::string_view take_packed_lines(ByteReader& reader);

}  // namespace testsift
