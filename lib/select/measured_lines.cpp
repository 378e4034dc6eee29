#include "lib/select/measured_lines.h"

#include <algorithm>

namespace testsift {

bool only_tests_ran(const EditedLines& edit, const LineEvidence& evidence) {
  const LineSet shared = LineSet::unpacked(evidence.shared);
  LineSet tested;
  evidence.for_each_test([&](TestId, std::string_view lines) { tested.add_packed(lines); });

  const std::vector<uint32_t> replaced = edit.replaced.list();
  if (evidence.function_ranges.empty()) {
    const auto is_tested = [&](uint32_t line) { return tested.holds(line) && !shared.holds(line); };
    return std::ranges::all_of(replaced, is_tested) &&
           std::ranges::all_of(edit.inserted_after, [&](uint32_t line) {
             return tested.overlaps({line, line + 1}) && !shared.overlaps({line, line + 1});
           });
  }
  // A function's first line is its signature, and what follows its last is outside it.
  const auto is_in_body = [&](LineRange lines) {
    return !shared.overlaps(lines) &&
           std::ranges::any_of(evidence.function_ranges, [&](LineRange function) {
             return function.first <= lines.first && lines.last <= function.last &&
                    !shared.overlaps(function);
           });
  };
  return std::ranges::all_of(replaced,
                             [&](uint32_t line) { return is_in_body({line - 1, line}); }) &&
         std::ranges::all_of(edit.inserted_after,
                             [&](uint32_t line) { return is_in_body({line, line + 1}); });
}

std::vector<TestId> runners_of_edited_functions(const EditedLines& edit,
                                                const LineEvidence& evidence) {
  LineSet edited = edit.replaced;
  for (const uint32_t line : edit.inserted_after) edited.add(line);
  LineSet functions;
  for (const LineRange function : evidence.function_ranges) {
    if (edited.overlaps(function)) functions.add(function);
  }
  std::vector<TestId> runners;
  evidence.for_each_test([&](TestId test, std::string_view lines) {
    if (functions.overlaps_packed(lines)) runners.push_back(test);
  });
  return runners;
}

}  // namespace testsift
