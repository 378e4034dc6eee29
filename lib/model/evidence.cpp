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

uint64_t& EvidenceLog::slot_for(uint64_t hash) {
  return recent_hashes_[static_cast<uint32_t>(hash) * recent_hashes_.size() >> 32];
}

void EvidenceLog::add(TestKey test, PathKey path, Touch touch, const LineSet& lines) {
  // Dropping repeats keeps memory in step with the map when reports overlap. An entry is checked
  // one call late, when its slot has arrived from memory.
  if (latest_size_ != 0 && std::exchange(slot_for(latest_hash_), latest_hash_) == latest_hash_) {
    chunks_.back().used -= latest_size_;
  }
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

  latest_size_ = end - start;
  latest_hash_ = hash_bytes({start, end});
  chunk.used += latest_size_;
  __builtin_prefetch(&slot_for(latest_hash_));
}

EvidenceLog::Entry EvidenceLog::entry_at(const char* address) {
  // An entry tells its own length, so the bound only has to be far enough.
  ByteReader reader({address, std::numeric_limits<uint32_t>::max()});
  return read_entry(reader);
}

}  // namespace testsift
