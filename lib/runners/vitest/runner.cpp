#include "lib/runners/runner.h"

#include "lib/runners/javascript/script_names.h"

namespace testsift {
namespace {

// Vitest matches substrings, so it may run more than these files but never fewer.
PassableIds vitest_arguments(const ArgumentRequest& request) {
  return container_paths(request);
}

}  // namespace

Runner vitest_runner() {
  return {.convention = {.runner = "vitest",
                         .family = Family::javascript,
                         .names = script_names({"*.test", "*.spec"}),
                         .never = {"**/node_modules/*"}},
          .format = "vitest",
          .arguments = vitest_arguments};
}

}  // namespace testsift
