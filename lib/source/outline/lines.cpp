#include "lib/source/outline/lines.h"

#include <algorithm>

namespace testsift {

std::optional<std::string_view> indentation_of(Node node) {
  const std::string_view before = node.source().substr(0, node.start());
  const size_t start = before.find_last_not_of(" \t") + 1;
  if (start > 0 && before[start - 1] != '\n' && before[start - 1] != '\f') return std::nullopt;
  return before.substr(start);
}

void set_own_lines(FunctionParts& parts, std::span<const Node> statements, uint32_t last_line,
                   IsSilent is_silent) {
  const auto entry = std::ranges::find_if_not(statements, is_silent);
  if (entry == statements.end() || !indentation_of(statements.front()) ||
      statements.back().lines().last > last_line) {
    return;
  }
  parts.lines = {statements.front().lines().first, last_line};
  parts.entry = entry->lines();
}

void set_compiled_lines(FunctionParts& parts, std::span<const Node> statements,
                        IsSilent is_silent) {
  const auto entry = std::ranges::find_if_not(statements, is_silent);
  if (entry == statements.end()) return;
  parts.lines = parts.body.lines();
  parts.entry = entry->lines();
}

std::vector<LineRange> ranges_without(std::vector<LineRange> ranges,
                                      std::span<const LineRange> holes) {
  std::ranges::sort(ranges);
  std::vector<LineRange> kept;
  uint32_t next = 1;  // Lines before this one are dealt with.
  auto hole = holes.begin();
  for (const LineRange range : ranges) {
    next = std::max(next, range.first);
    while (next <= range.last) {
      while (hole != holes.end() && hole->last < next) ++hole;
      if (hole != holes.end() && hole->holds(next)) {
        next = hole->last + 1;
        continue;
      }
      if (kept.empty() || kept.back().last + 1 != next) kept.push_back({.first = next});
      kept.back().last = hole == holes.end() ? range.last : std::min(range.last, hole->first - 1);
      next = kept.back().last + 1;
    }
  }
  return kept;
}

}  // namespace testsift
