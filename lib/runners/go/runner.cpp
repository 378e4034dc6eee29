#include "lib/runners/runner.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "lib/base/paths.h"
#include "lib/model/suites.h"
#include "lib/model/test_record.h"

namespace testsift {
namespace {

constexpr size_t longest_pattern = 60'000;  // Well below what xargs and the kernel take.

bool is_identifier(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  });
}

// `go test` applies one pattern to every package, so one whole package widens them all.
PassableIds go_arguments(const ArgumentRequest& request) {
  std::vector<std::string> packages;
  std::set<std::string_view> names;
  for (const std::string_view id : request.ids) {
    const std::string_view container = container_of(id);
    packages.push_back(container.ends_with("_test.go") ? container_for(container, Family::go)
                                                       : std::string(container));
    const std::string_view name = id.substr(std::min(container.size() + 2, id.size()));
    names.insert(name.substr(0, name.find('/')));
  }
  std::vector<std::string> words = container_paths({.ids = packages, .folder = request.folder});
  const std::string pattern = fmt::format("-run=^({})$", fmt::join(names, "|"));
  if (std::ranges::all_of(names, is_identifier) && pattern.size() <= longest_pattern) {
    words.insert(words.begin(), pattern);
  }
  return words;
}

}  // namespace

Runner go_runner() {
  return {.convention = {.runner = "go",
                         .family = Family::go,
                         .names = {"*_test.go"},
                         .never = {"**/testdata/*", "**/vendor/*", "**/_*", "**/.*"}},
          .format = "go",
          .arguments = go_arguments};
}

}  // namespace testsift
