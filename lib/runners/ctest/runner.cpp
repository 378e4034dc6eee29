#include "lib/runners/runner.h"

#include "lib/base/text.h"
#include "lib/model/test_record.h"

namespace testsift {
namespace {

// With a longer pattern CTest runs nothing, and exits with 0.
constexpr size_t longest_pattern = 25'000;

// CTest chooses by name alone, so a whole target or file cannot be passed.
PassableIds ctest_arguments(const ArgumentRequest& request) {
  std::string names;
  for (const std::string_view id : request.ids) {
    if (name_in(id).empty() || request.ids_may_have_changed) return std::nullopt;
    if (!names.empty()) names += '|';
    for (const char letter : name_in(id)) {
      if (contains("\\^$.|?*+()[]", {&letter, 1})) names += '\\';
      names += letter;
    }
  }
  if (names.size() > longest_pattern) return std::nullopt;
  return std::vector<std::string>{"--no-tests=error", "-R", "^(" + names + ")$"};
}

}  // namespace

Runner ctest_runner() {
  return {.convention = {.runner = "ctest",
                         .family = Family::c,
                         .folders = {"*_test.c*", "*_tests.c*", "*_unittest.c*", "**/test_*.c*"}},
          .format = "ctest",
          .arguments = ctest_arguments};
}

}  // namespace testsift
