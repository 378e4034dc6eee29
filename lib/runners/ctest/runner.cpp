#include "lib/runners/runner.h"

#include <fmt/ranges.h>

#include <set>

#include "lib/base/backslashes.h"
#include "lib/base/text.h"
#include "lib/runners/ctest/project.h"

namespace testsift {
namespace {

// With a longer pattern CTest runs nothing, and exits with 0.
constexpr size_t longest_pattern = 25'000;

std::string escaped(std::string_view name) {
  return with_backslashes(name, "\\^$.|?*+()[]");
}

// CTest chooses by name alone, so a whole target or source file cannot be passed. A recorded id is
// TARGET::NAME, but an imported one may be the name itself.
PassableIds ctest_arguments(const ArgumentRequest& request) {
  std::set<std::string> names;
  for (const std::string_view id : request.ids) {
    const bool is_file = Patterns{"*.c", "*.cc", "*.cpp", "*.cxx"}.matches(id);
    // A recording covers new and renamed tests by the id of their target.
    const bool may_be_stale = name_in(id).empty() && request.ids_may_have_changed;
    if (is_file || may_be_stale || name_in(id) == ctest::every_test) return std::nullopt;
    names.insert(escaped(id));
    if (!name_in(id).empty()) names.insert(escaped(name_in(id)));
  }
  const std::string pattern = fmt::format("^({})$", fmt::join(names, "|"));
  if (pattern.size() > longest_pattern) return std::nullopt;
  return std::vector<std::string>{"--no-tests=error", "-R", pattern};
}

}  // namespace

Runner ctest_runner() {
  return {.convention = {.runner = "ctest",
                         .family = Family::c,
                         .folders = {"*_test.c*", "*_tests.c*", "*_unittest.c*", "**/test_*.c*"}},
          .format = "ctest",
          .arguments = ctest_arguments,
          .takes_free_names = true};
}

}  // namespace testsift
