#include "lib/runners/javascript/detect.h"
#include "lib/runners/javascript/plugin.h"

namespace testsift {
namespace {

NodeRunner node() {
  return {.usual_command = "node --test",
          .files = {
              {
                  "adapter.cjs",
#include "lib/runners/node/adapter.cjs.inc"
              },
          }};
}

std::vector<Suite> detect(const Checkout& checkout) {
  return detect_javascript_suites(checkout, {.runner = "node", .module = "node:test"});
}

Evidence record(const Job& job, const Part& part) {
  return record_with_plugin(node(), job, part);
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  return run_with_plugin(node(), job, part, forwarded);
}

}  // namespace

extern const Driver node_driver = {"node", detect, record, run};

}  // namespace testsift
