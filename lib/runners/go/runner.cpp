#include "lib/runners/runner.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "formats/coverage/go_profile.h"
#include "lib/model/suites.h"
#include "lib/model/test_record.h"
#include "lib/runners/go/constraints.h"

namespace testsift {
namespace {

constexpr size_t longest_pattern = 60'000;  // Well below what xargs and the kernel take.

// Naming a package that build tags exclude is an error, and the caller's tags are unknown. A
// wildcard takes it only if it is there. Go needs one match, for which a package with no test
// serves.
void spare_excluded_packages(std::vector<std::string>& paths) {
  bool has_sure_package = false;
  for (std::string& path : paths) {
    if (go::may_be_excluded(path)) {
      path += "/...";
    } else {
      has_sure_package = true;
    }
  }
  if (!has_sure_package) paths.emplace_back("unsafe");
}

// `go test` applies one pattern to every package, so one whole package widens them all.
PassableIds go_arguments(const ArgumentRequest& request) {
  std::vector<std::string> packages;
  std::set<std::string_view> names;
  for (const std::string_view id : request.ids) {
    const std::string_view container = container_of(id);
    packages.push_back(container.ends_with("_test.go") ? container_for(container, Family::go)
                                                       : std::string(container));
    const std::string_view name = name_in(id);
    names.insert(name.substr(0, name.find('/')));
  }
  std::vector<std::string> words = container_paths({.ids = packages, .folder = request.folder});
  spare_excluded_packages(words);
  const std::string pattern = fmt::format("-run=^({})$", fmt::join(names, "|"));
  if (std::ranges::all_of(names, is_go_test_name) && pattern.size() <= longest_pattern) {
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
