#include "lib/runners/runner.h"

namespace testsift {

Runner cargo_runner() {
  return {.convention = {.runner = "cargo", .family = Family::rust, .folders = {"**/tests/*"}}};
}

}  // namespace testsift
