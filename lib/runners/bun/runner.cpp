#include "lib/runners/runner.h"

#include "lib/runners/javascript/script_names.h"

namespace testsift {
namespace {

// The leading `./` keeps Bun from reading a path as a substring.
PassableIds bun_arguments(const ArgumentRequest& request) {
  return container_paths(request);
}

}  // namespace

Runner bun_runner() {
  return {.convention = {.runner = "bun",
                         .family = Family::javascript,
                         .names = script_names({"*.test", "*_test", "*.spec", "*_spec"}),
                         .never = {"**/node_modules/*"}},
          .format = "bun",
          .arguments = bun_arguments};
}

}  // namespace testsift
