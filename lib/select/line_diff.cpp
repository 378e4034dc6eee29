#include "lib/select/line_diff.h"

#include <algorithm>
#include <dtl/dtl.hpp>

namespace testsift {
namespace {

constexpr size_t most_lines_to_align = 10'000;

}  // namespace

std::vector<Hunk> diff_lines(std::span<const std::string_view> before,
                             std::span<const std::string_view> after) {
  const auto same_start =
      static_cast<uint32_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  before = before.subspan(same_start);
  after = after.subspan(same_start);
  const auto same_end =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin();
  before = before.first(before.size() - same_end);
  after = after.first(after.size() - same_end);
  if (before.size() + after.size() > most_lines_to_align) {
    return {{same_start, static_cast<uint32_t>(same_start + before.size()), same_start,
             static_cast<uint32_t>(same_start + after.size())}};
  }

  dtl::Diff<std::string_view> diff({before.begin(), before.end()}, {after.begin(), after.end()});
  diff.compose();
  std::vector<Hunk> hunks;
  uint32_t old_at = same_start;
  uint32_t new_at = same_start;
  bool is_in_hunk = false;
  for (const auto& [line, step] : diff.getSes().getSequence()) {
    const bool differs = step.type != dtl::SES_COMMON;
    if (differs && !is_in_hunk) hunks.push_back({old_at, old_at, new_at, new_at});
    is_in_hunk = differs;
    if (step.type != dtl::SES_ADD) ++old_at;
    if (step.type != dtl::SES_DELETE) ++new_at;
    if (!differs) continue;
    hunks.back().old_end = old_at;
    hunks.back().new_end = new_at;
  }
  return hunks;
}

}  // namespace testsift
