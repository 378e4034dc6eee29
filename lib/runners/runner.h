// The table of test runners. All that is known about one sits in the folder of its name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/rules.h"

namespace testsift {

struct ArgumentRequest {
  std::span<const std::string> ids;   // Sorted, not empty, and as `--format plain` prints them.
  std::string_view folder;            // Where the runner will start, relative to the repository.
  bool ids_may_have_changed = false;  // Parameters may have come or gone since the map was built.
};

// Words for a command line, unquoted. Nothing if some id can neither be passed nor widened.
using PassableIds = std::optional<std::vector<std::string>>;

struct Runner {
  TestConvention convention;
  std::string_view format;  // Its name for `select --format`. Empty if it has none.
  PassableIds (*arguments)(const ArgumentRequest&) = nullptr;
  bool takes_free_names = false;  // Its ids need not start with a file or a package.

  [[nodiscard]] const std::string& name() const { return convention.runner; }
};

const std::vector<Runner>& all_runners();

// By name or by format name. Null if there is none.
const Runner* find_runner(std::string_view name);

// The distinct files or packages of the ids, as paths from the request's folder: "./a/b".
std::vector<std::string> container_paths(const ArgumentRequest& request);

Runner pytest_runner();
Runner go_runner();
Runner jest_runner();
Runner vitest_runner();
Runner node_runner();
Runner deno_runner();
Runner bun_runner();
Runner cargo_runner();
Runner ctest_runner();
Runner maven_runner();

}  // namespace testsift
