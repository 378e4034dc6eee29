#include "lib/runners/javascript/driver.h"

namespace testsift {
namespace {

NodeRunner vitest() {
  return {.signs = {.runner = "vitest", .files = {"vitest.config.*", "vitest.workspace.*"}},
          .usual_command = "vitest run",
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

}  // namespace

extern const Driver vitest_driver = javascript_driver<vitest>("vitest", Moves::independent_tests);

}  // namespace testsift
