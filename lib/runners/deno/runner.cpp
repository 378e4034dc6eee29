#include "lib/runners/runner.h"

#include "lib/runners/javascript/script_names.h"

namespace testsift {
namespace {

PassableIds deno_arguments(const ArgumentRequest& request) {
  return container_paths(request);
}

}  // namespace

Runner deno_runner() {
  return {.convention = {.runner = "deno",
                         .family = Family::javascript,
                         .names = script_names({"*.test", "*_test", "**/test"}),
                         .folders = script_names({"**/__tests__/*"}),
                         .never = {"**/node_modules/*"}},
          .format = "deno",
          .arguments = deno_arguments};
}

}  // namespace testsift
