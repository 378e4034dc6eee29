#include "lib/model/lines.h"

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace testsift {
namespace {

void for_each_word(ByteReader& reader, const auto& visit) {
  uint64_t index = 0;
  for (uint64_t count = reader.varint(); count > 0; --count) {
    index += reader.varint();
    if (index > highest_line / 64) throw MalformedBytes("a line number is out of range");
    uint64_t bits = 0;
    std::memcpy(&bits, reader.bytes(sizeof bits).data(), sizeof bits);
    visit(index, le64toh(bits));
  }
}

// The bits of `range` in the word at `index`, which it must reach into.
uint64_t bits_of(LineRange range, size_t index) {
  const uint64_t from_first =
      index == range.first / 64 ? UINT64_MAX << range.first % 64 : UINT64_MAX;
  return index == range.last / 64 ? from_first & UINT64_MAX >> (63 - range.last % 64) : from_first;
}

}  // namespace

LineSet LineSet::unpacked(std::string_view packed) {
  LineSet lines;
  lines.add_packed(packed);
  return lines;
}

void LineSet::add(LineRange range) {
  range.last = std::min(range.last, highest_line);
  if (range.first > range.last) return;
  for (size_t index = range.last / 64 + 1; index-- > range.first / 64;) {
    add_word(index, bits_of(range, index));
  }
}

void LineSet::add(const LineSet& other) {
  for (size_t index = other.words_.size(); index-- > 0;) add_word(index, other.words_[index]);
}

void LineSet::add_packed(std::string_view packed) {
  ByteReader reader(packed);
  for_each_word(reader, [&](size_t index, uint64_t bits) { add_word(index, bits); });
}

bool LineSet::holds(uint32_t line) const {
  return line / 64 < words_.size() && (words_[line / 64] >> (line % 64) & 1) != 0;
}

bool LineSet::overlaps(LineRange range) const {
  const size_t end = std::min<size_t>(range.last / 64 + 1, words_.size());
  for (size_t index = range.first / 64; index < end; ++index) {
    if ((words_[index] & bits_of(range, index)) != 0) return true;
  }
  return false;
}

bool LineSet::overlaps(const LineSet& other) const {
  for (size_t index = 0; index < std::min(words_.size(), other.words_.size()); ++index) {
    if ((words_[index] & other.words_[index]) != 0) return true;
  }
  return false;
}

bool LineSet::overlaps_packed(std::string_view packed) const {
  bool found = false;
  ByteReader reader(packed);
  for_each_word(reader, [&](size_t index, uint64_t bits) {
    found |= index < words_.size() && (words_[index] & bits) != 0;
  });
  return found;
}

uint32_t LineSet::last() const {
  for (size_t index = words_.size(); index-- > 0;) {
    if (words_[index] != 0) return index * 64 + std::bit_width(words_[index]) - 1;
  }
  return 0;
}

std::vector<uint32_t> LineSet::list() const {
  std::vector<uint32_t> lines;
  for (size_t index = 0; index < words_.size(); ++index) {
    for (uint64_t bits = words_[index]; bits != 0; bits &= bits - 1) {
      lines.push_back(index * 64 + std::countr_zero(bits));
    }
  }
  return lines;
}

char* LineSet::pack_into(char* out) const {
  out = write_varint(out, words_.size() - std::ranges::count(words_, 0));
  size_t previous = 0;
  for (size_t index = 0; index < words_.size(); ++index) {
    if (words_[index] == 0) continue;
    out = write_varint(out, index - previous);
    previous = index;
    const uint64_t bits = htole64(words_[index]);
    std::memcpy(out, &bits, sizeof bits);
    out += sizeof bits;
  }
  return out;
}

std::string LineSet::packed() const {
  std::string bytes(packed_size_limit(), '\0');
  bytes.resize(pack_into(bytes.data()) - bytes.data());
  return bytes;
}

std::string_view take_packed_lines(ByteReader& reader) {
  const std::string_view start = reader.rest();
  for_each_word(reader, [](size_t, uint64_t) {});
  return start.substr(0, start.size() - reader.rest().size());
}

}  // namespace testsift
