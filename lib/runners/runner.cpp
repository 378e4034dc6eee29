#include "lib/runners/runner.h"

#include <set>

#include "lib/base/paths.h"
#include "lib/model/test_record.h"

namespace testsift {

const std::vector<Runner>& all_runners() {
  static const std::vector<Runner> runners = {
      pytest_runner(),
      go_runner(),
      jest_runner(),
      vitest_runner(),
      node_runner(),
      deno_runner(),
      bun_runner(),
      cargo_runner(),
      ctest_runner(),
      maven_runner(),
      {.convention = {.runner = "ruby",
                      .family = Family::ruby,
                      .names = {"*_spec.rb", "*_test.rb", "**/test/test_*.rb"},
                      .never = {"**/vendor/*", "**/test_helper.rb"}}},
      {.convention = {.runner = "generic"}},
  };
  return runners;
}

const Runner* find_runner(std::string_view name) {
  for (const Runner& runner : all_runners()) {
    if (runner.name() == name || (!name.empty() && runner.format == name)) return &runner;
  }
  return nullptr;
}

std::vector<std::string> container_paths(const ArgumentRequest& request) {
  std::set<std::string> paths;
  for (const std::string& id : request.ids) {
    const std::string path = path_from(request.folder, join_path("", container_of(id)));
    paths.insert(path == "." || is_under(path, "..") ? path : "./" + path);
  }
  return {paths.begin(), paths.end()};
}

}  // namespace testsift
