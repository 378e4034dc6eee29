// Deno checks the types of every file that a test imports, so the test depends on all of each.

#include "lib/runners/javascript/detect.h"
#include "lib/runners/javascript/traced.h"

namespace testsift {
namespace {

TracedRunner deno() {
  return {.usual_command = "deno test",
          .report_flags = {"--permit-no-files", "--junit-path="},
          .flags_with_value = {"-c", "--config", "--import-map", "--lock", "--cert", "--filter",
                               "--preload", "--require", "--conditions", "--location", "--seed",
                               "--ext", "--reporter", "--junit-path"},
          .dropped_flags = {"--coverage*", "--junit-path*", "--permit-no-files", "--watch*"},
          .file_of = &JunitCase::class_name};
}

std::vector<Suite> detect(const Checkout& checkout) {
  return detect_javascript_suites(
      checkout, {.runner = "deno", .files = {"deno.json", "deno.jsonc"}, .module = "Deno.test("});
}

Evidence record(const Job& job, const Part& part) {
  return record_with_strace(deno(), job, part);
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  return run_with_junit(deno(), job, part, forwarded);
}

}  // namespace

extern const Driver deno_driver = {"deno", detect, record, run};

}  // namespace testsift
