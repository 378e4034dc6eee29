#include "lib/select/statement_diff.h"

#include <algorithm>

#include "lib/select/line_diff.h"

namespace testsift {
namespace {

using Kind = Difference::Kind;

std::vector<std::string_view> keys_of(const Statements& code, std::span<const uint32_t> indexes) {
  std::vector<std::string_view> keys;
  for (const uint32_t index : indexes) {
    keys.emplace_back(reinterpret_cast<const char*>(&code[index].hash), sizeof(uint64_t));
  }
  return keys;
}

}  // namespace

std::vector<Difference> diff_statements(const Statements& measured, const Statements& other) {
  std::vector<Difference> differences;
  std::vector<std::pair<uint32_t, uint32_t>> alike = {{0, 0}};
  while (!alike.empty()) {
    const auto [parent, counterpart] = alike.back();
    alike.pop_back();
    if (measured[parent].notes_hash != other[counterpart].notes_hash) {
      differences.push_back({Kind::notes, parent, measured[parent].parent, counterpart});
    }
    const std::vector<uint32_t> before = measured.children(parent);
    const std::vector<uint32_t> after = other.children(counterpart);
    if (before.empty() && after.empty()) continue;

    uint32_t old_at = 0;
    uint32_t new_at = 0;
    for (const Hunk& hunk : diff_lines(keys_of(measured, before), keys_of(other, after))) {
      while (old_at < hunk.old_start) alike.emplace_back(before[old_at++], after[new_at++]);
      const uint32_t neighbour =
          before.empty() ? parent : before[std::min<size_t>(old_at, before.size() - 1)];
      for (; old_at < hunk.old_end; ++old_at) {
        differences.push_back({Kind::removed, before[old_at], parent});
      }
      for (; new_at < hunk.new_end; ++new_at) {
        differences.push_back({Kind::added, neighbour, parent, after[new_at]});
      }
    }
    while (old_at < before.size()) alike.emplace_back(before[old_at++], after.at(new_at++));
  }
  return differences;
}

}  // namespace testsift
