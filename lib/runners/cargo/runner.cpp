#include "lib/runners/runner.h"

#include <set>

#include "lib/base/patterns.h"
#include "lib/model/test_record.h"
#include "lib/runners/cargo/filterset.h"

namespace testsift {
namespace {

constexpr size_t longest_list = 100'000;  // What xargs passes in one call, with room to spare.

// Only Cargo knows which binary a root file makes, so a whole file widens to its kind of binary.
std::optional<std::string> filter_for_root(std::string_view file) {
  if (Patterns{"**/src/lib.rs", "**/src/main.rs", "**/src/bin/*.rs"}.matches(file)) {
    return "not(kind(test))";
  }
  if (Patterns{"**/tests/*.rs"}.matches(file)) return "kind(test)";
  return std::nullopt;
}

PassableIds nextest_arguments(const ArgumentRequest& request) {
  std::set<std::string> words;
  size_t size = 0;
  for (const std::string_view id : request.ids) {
    const std::string_view name = name_in(id);
    if (name == cargo::doctests) continue;
    const bool is_exact = !name.empty() && !request.ids_may_have_changed && size < longest_list;
    const auto filter = is_exact ? cargo::equals("test", name) : filter_for_root(container_of(id));
    if (!filter) return std::nullopt;
    size += words.insert("--filterset=" + *filter).first->size() + 1;
  }
  return std::vector(words.begin(), words.end());
}

}  // namespace

Runner cargo_runner() {
  return {.convention = {.runner = "cargo", .family = Family::rust, .folders = {"**/tests/*"}},
          .format = "nextest",
          .arguments = nextest_arguments};
}

}  // namespace testsift
