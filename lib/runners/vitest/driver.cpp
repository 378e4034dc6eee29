#include "lib/runners/javascript/detect.h"
#include "lib/runners/javascript/plugin.h"

namespace testsift {
namespace {

NodeRunner vitest() {
  return {.usual_command = "vitest run",
          .files = {
              {
                  "adapter.cjs",
#include "lib/runners/vitest/adapter.cjs.inc"
              },
              {
                  "provider.mjs",
#include "lib/runners/vitest/provider.mjs.inc"
              },
          }};
}

std::vector<Suite> detect(const Checkout& checkout) {
  return detect_javascript_suites(
      checkout, {.runner = "vitest", .files = {"vitest.config.*", "vitest.workspace.*"}});
}

Evidence record(const Job& job, const Part& part) {
  return record_with_plugin(vitest(), job, part);
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  return run_with_plugin(vitest(), job, part, forwarded);
}

}  // namespace

extern const Driver vitest_driver = {"vitest", detect, record, run};

}  // namespace testsift
