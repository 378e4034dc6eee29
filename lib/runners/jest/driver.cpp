#include "lib/runners/javascript/driver.h"

namespace testsift {
namespace {

NodeRunner jest() {
  return {.signs = {.runner = "jest", .files = {"jest.config.*"}},
          .usual_command = "jest",
          .files = {
              {
                  "adapter.cjs",
#include "lib/runners/jest/adapter.cjs.inc"
              },
          }};
}

}  // namespace

extern const Driver jest_driver = javascript_driver<jest>("jest", Moves::independent_tests);

}  // namespace testsift
