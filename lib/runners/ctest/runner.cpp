#include "lib/runners/runner.h"

namespace testsift {

Runner ctest_runner() {
  return {.convention = {.runner = "ctest",
                         .family = Family::c,
                         .folders = {"*_test.c*", "*_tests.c*", "*_unittest.c*", "**/test_*.c*"}}};
}

}  // namespace testsift
