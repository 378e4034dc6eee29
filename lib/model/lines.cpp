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

}  // namespace

void LineSet::add(LineRange range) {
  for (uint32_t line = range.first; line <= std::min(range.last, highest_line); ++line) add(line);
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
  for (uint32_t line = range.first; line <= range.last && line / 64 < words_.size(); ++line) {
    if (holds(line)) return true;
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
