// Myers' algorithm. On diagonal k, old position minus new position is k.
#include "lib/select/line_diff.h"

#include <algorithm>
#include <optional>

namespace testsift {
namespace {

using Lines = std::span<const std::string_view>;

// For each diagonal from -edits to +edits, the furthest old position that so many edits reach.
using Frontier = std::vector<int>;

constexpr int most_edits_to_align = 2000;

int reach_on(const Frontier& frontier, int diagonal) {
  return frontier[diagonal + std::ssize(frontier) / 2];
}

bool arrives_by_insertion(const Frontier& previous, int diagonal) {
  const auto edits = std::ssize(previous) / 2 + 1;
  return diagonal == -edits ||
         (diagonal != edits && reach_on(previous, diagonal - 1) < reach_on(previous, diagonal + 1));
}

// One frontier for each number of edits that falls short. Nothing if it takes too many.
std::optional<std::vector<Frontier>> explore(Lines before, Lines after) {
  std::vector<Frontier> frontiers;
  for (int edits = 0; edits <= most_edits_to_align; ++edits) {
    Frontier frontier(2 * edits + 1);
    for (int diagonal = -edits; diagonal <= edits; diagonal += 2) {
      int at = 0;
      if (edits > 0) {
        const Frontier& previous = frontiers.back();
        at = arrives_by_insertion(previous, diagonal) ? reach_on(previous, diagonal + 1)
                                                      : reach_on(previous, diagonal - 1) + 1;
      }
      while (at < std::ssize(before) && at - diagonal < std::ssize(after) &&
             before[at] == after[at - diagonal]) {
        ++at;
      }
      if (at == std::ssize(before) && at - diagonal == std::ssize(after)) return frontiers;
      frontier[diagonal + edits] = at;
    }
    frontiers.push_back(std::move(frontier));
  }
  return std::nullopt;
}

}  // namespace

std::vector<Hunk> diff_lines(Lines before, Lines after) {
  std::optional<std::vector<Frontier>> frontiers = explore(before, after);
  if (!frontiers) {
    return {{0, static_cast<uint32_t>(before.size()), 0, static_cast<uint32_t>(after.size())}};
  }
  std::vector<Hunk> hunks;
  auto diagonal = static_cast<int>(std::ssize(before) - std::ssize(after));
  for (; !frontiers->empty(); frontiers->pop_back()) {
    const bool inserts = arrives_by_insertion(frontiers->back(), diagonal);
    diagonal += inserts ? 1 : -1;
    const uint32_t old_at = reach_on(frontiers->back(), diagonal);
    const uint32_t new_at = old_at - diagonal;
    Hunk hunk{old_at, old_at + (inserts ? 0 : 1), new_at, new_at + (inserts ? 1 : 0)};
    if (!hunks.empty() && hunks.back().old_start == hunk.old_end) {
      hunk.old_end = hunks.back().old_end;
      hunk.new_end = hunks.back().new_end;
      hunks.pop_back();
    }
    hunks.push_back(hunk);
  }
  std::ranges::reverse(hunks);
  return hunks;
}

}  // namespace testsift
