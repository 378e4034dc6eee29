// Deno checks the types of every file that a test imports, so the test depends on all of each.

#include "lib/runners/javascript/driver.h"

namespace testsift {
namespace {

TracedRunner deno() {
  return {.signs = {.runner = "deno", .files = {"deno.json", "deno.jsonc"}, .module = "Deno.test("},
          .usual_command = "deno test",
          .report_flags = {"--permit-no-files", "--junit-path="},
          .fail_fast_flag = "--fail-fast=1",
          .flags_with_value = {"-c", "--config", "--import-map", "--lock", "--cert", "--filter",
                               "--preload", "--require", "--conditions", "--location", "--seed",
                               "--ext", "--reporter", "--junit-path"},
          .dropped_flags = {"--coverage*", "--junit-path*", "--permit-no-files", "--watch*"},
          .file_of = &JunitCase::class_name};
}

}  // namespace

extern const Driver deno_driver = javascript_driver<deno>("deno");

}  // namespace testsift
