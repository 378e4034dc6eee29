#include "lib/select/change.h"

#include <algorithm>
#include <array>
#include <span>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/select/line_diff.h"

namespace testsift {
namespace {

EditKind compare(const Outline& measured, const Outline& other, std::vector<uint32_t>& functions) {
  if (measured.parse != Parse::parsed || other.parse != Parse::parsed) return EditKind::parse_error;
  if (measured.code_hash == other.code_hash) return EditKind::comments;
  if (measured.declaration_hash != other.declaration_hash ||
      measured.functions.size() != other.functions.size()) {
    return EditKind::declaration;
  }
  bool any_differs = false;
  for (uint32_t index = 0; index < measured.functions.size(); ++index) {
    const Function& before = measured.functions[index];
    if (before.body_hash == other.functions[index].body_hash) continue;
    // Coverage cannot show who ran a body that has no line of its own. And a body that starts to
    // share its work can break tests that never run it.
    if (before.body.first == 0 || before.sharing != other.functions[index].sharing) {
      return EditKind::declaration;
    }
    functions.push_back(index);
    any_differs = true;
  }
  return any_differs ? EditKind::bodies : EditKind::declaration;
}

bool is_directive(std::string_view line) {
  return trim(line).starts_with('#');
}

}  // namespace

std::string_view name_of(EditKind kind) {
  constexpr auto names =
      std::to_array<std::string_view>({"mode", "comments", "bodies", "lines", "declaration",
                                       "parse_error", "throughout", "added", "deleted"});
  return names.at(static_cast<size_t>(kind));
}

void add_outline_differences(Edit& edit, const Outline& measured, const Outline& other) {
  edit.kind = std::max(edit.kind, compare(measured, other, edit.functions));
  edit.holds_tests |= other.holds_tests;
  sort_distinct(edit.functions);
}

std::vector<Function> newly_sharing_functions(const Outline& measured, const Outline& other) {
  std::vector<Function> found;
  std::ranges::copy_if(other.functions, std::back_inserter(found), [&](const Function& function) {
    return function.sharing != Sharing::none &&
           std::ranges::none_of(measured.functions, [&](const Function& before) {
             return before.name == function.name && before.sharing == function.sharing;
           });
  });
  return found;
}

void add_line_differences(EditedLines& lines, std::string_view measured, std::string_view other) {
  const std::vector<std::string_view> before = split_lines(measured);
  const std::vector<std::string_view> after = split_lines(other);
  for (const Hunk& hunk : diff_lines(before, after)) {
    bool replaces_text = false;
    for (size_t index = hunk.old_start; index < hunk.old_end; ++index) {
      if (trim(before[index]).empty()) continue;
      replaces_text = true;
      lines.replaced.add(std::min<size_t>(index + 1, highest_line));
      lines.has_directive |= is_directive(before[index]);
    }
    if (!replaces_text) append(lines.inserted_after, std::array{hunk.old_start, hunk.old_end});
    const auto inserted = std::span(after).subspan(hunk.new_start, hunk.new_end - hunk.new_start);
    lines.has_directive |= std::ranges::any_of(inserted, is_directive);
  }
}

}  // namespace testsift
