#include "lib/model/evidence.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "lib/base/hash.h"

namespace testsift {
namespace {

constexpr size_t recent_per_path = 32;
constexpr size_t most_recent = size_t{1} << 14;  // They then fit a core's own cache.

// Doubling would leave a third of a build's memory unused.
void append_tightly(std::vector<char>& bytes, std::string_view more) {
  constexpr size_t least_room = 48;
  const size_t size = bytes.size() + more.size();
  if (size > bytes.capacity()) bytes.reserve(size + size / 4 + least_room);
  bytes.insert(bytes.end(), more.begin(), more.end());
}

}  // namespace

void EvidenceLog::add(TestKey test, PathKey path, Touch touch, const LineSet& lines) {
  if (path >= entries_.size()) {
    entries_.resize(path + size_t{1});
    recent_.resize(std::min(std::bit_ceil(entries_.size() * recent_per_path), most_recent));
  }
  packed_.resize(std::max(packed_.size(), lines.packed_size_limit()));
  const std::string_view packed(packed_.data(), lines.pack_into(packed_.data()));
  const uint64_t hash = hash_bytes(packed, path);
  const uint64_t who = uint64_t{test} << touch_bits | static_cast<uint64_t>(touch);
  std::vector<char>& bytes = entries_[path];

  Recent& recent = recent_[hash & (recent_.size() - 1)];
  const bool is_known = recent.hash == hash;
  if (std::exchange(recent.who, who) == who && is_known) return;

  std::array<char, 2 * longest_varint> head;
  char* end = write_varint(head.data(), who);
  if (!is_known) recent = {hash, bytes.size() + (end - head.data()), who};
  end = write_varint(end, is_known ? 2 * recent.offset : 2 * packed.size() + 1);
  append_tightly(bytes, {head.data(), end});
  if (!is_known) append_tightly(bytes, packed);
}

}  // namespace testsift
