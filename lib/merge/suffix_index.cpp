#include "lib/merge/suffix_index.h"

#include <algorithm>

#include "lib/base/unicode.h"

namespace testsift {

std::string SuffixIndex::key_for(std::string_view tail) const {
  std::string key = ignore_case_ ? case_folded(tail) : composed(tail);
  std::ranges::reverse(key);
  return std::move(key) + '/';
}

std::span<const SuffixIndex::Entry> SuffixIndex::ending_in(std::string_view tail) {
  if (entries_.empty()) {
    for (const Snapshot::File& file : snapshot_->files) {
      entries_.push_back({key_for(file.path), static_cast<NodeId>(entries_.size())});
    }
    std::ranges::sort(entries_, {}, &Entry::backwards);
  }
  const std::string key = key_for(tail);
  return std::ranges::equal_range(entries_, std::string_view(key), {}, [&](const Entry& entry) {
    return std::string_view(entry.backwards).substr(0, key.size());
  });
}

std::optional<NodeId> SuffixIndex::find(std::string_view path) {
  const std::optional<NodeId> exact = snapshot_->find(path);
  if (exact || (!ignore_case_ && is_ascii(path))) return exact;
  const std::span<const Entry> found = ending_in(path);
  if (found.empty() || found[0].backwards != key_for(path)) return std::nullopt;
  return found[0].file;
}

}  // namespace testsift
