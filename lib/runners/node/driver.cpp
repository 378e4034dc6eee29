#include "lib/runners/javascript/driver.h"

namespace testsift {
namespace {

NodeRunner node() {
  return {.signs = {.runner = "node", .module = "node:test"},
          .usual_command = "node --test",
          .files = {
              {
                  "adapter.cjs",
#include "lib/runners/node/adapter.cjs.inc"
              },
          }};
}

}  // namespace

extern const Driver node_driver = javascript_driver<node>("node");

}  // namespace testsift
