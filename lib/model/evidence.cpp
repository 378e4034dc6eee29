#include "lib/model/evidence.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "lib/base/hash.h"

namespace testsift {
namespace {

constexpr size_t smallest_chunk = 4096;
constexpr size_t largest_chunk = size_t{4} << 20;
constexpr size_t bytes_per_recent_hash = 16;

}  // namespace

void EvidenceLog::add(TestKey test, PathKey path, Touch touch, const LineSet& lines) {
  const size_t limit = 2 * longest_varint + lines.packed_size_limit();
  if (chunks_.empty() || chunks_.back().capacity - chunks_.back().used < limit) {
    const size_t usual =
        chunks_.empty() ? smallest_chunk : std::min(chunks_.back().capacity * 2, largest_chunk);
    const size_t capacity = std::max(limit, usual);
    chunks_.push_back({std::make_unique_for_overwrite<char[]>(capacity), 0, capacity});
    recent_hashes_.resize(usual / bytes_per_recent_hash);
  }
  Chunk& chunk = chunks_.back();
  char* const start = chunk.bytes.get() + chunk.used;
  char* end = write_varint(start, test);
  end = write_varint(end, uint64_t{path} << 3 | static_cast<uint64_t>(touch));
  end = lines.pack_into(end);

  // Dropping repeats keeps memory in step with the map when reports overlap.
  const uint64_t hash = hash_bytes({start, end});
  uint64_t& recent = recent_hashes_[static_cast<uint32_t>(hash) * recent_hashes_.size() >> 32];
  if (std::exchange(recent, hash) != hash) chunk.used += end - start;
}

EvidenceLog::Entry EvidenceLog::entry_at(const char* address) {
  // An entry tells its own length, so the bound only has to be far enough.
  ByteReader reader({address, std::numeric_limits<uint32_t>::max()});
  return read_entry(reader);
}

}  // namespace testsift
