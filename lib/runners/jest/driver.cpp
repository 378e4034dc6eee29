#include "lib/runners/javascript/detect.h"
#include "lib/runners/javascript/plugin.h"

namespace testsift {
namespace {

NodeRunner jest() {
  return {.usual_command = "jest",
          .files = {
              {
                  "adapter.cjs",
#include "lib/runners/jest/adapter.cjs.inc"
              },
          }};
}

std::vector<Suite> detect(const Checkout& checkout) {
  return detect_javascript_suites(checkout, {.runner = "jest", .files = {"jest.config.*"}});
}

Evidence record(const Job& job, const Part& part) {
  return record_with_plugin(jest(), job, part);
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  return run_with_plugin(jest(), job, part, forwarded);
}

}  // namespace

extern const Driver jest_driver = {"jest", detect, record, run};

}  // namespace testsift
