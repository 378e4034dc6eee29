#include "lib/runners/runner.h"

namespace testsift {

Runner maven_runner() {
  return {.convention = {.runner = "maven",
                         .family = Family::java,
                         .names = {"**/src/test/*Test.java", "**/src/test/*Tests.java",
                                   "**/src/test/*TestCase.java", "**/src/test/*/Test*.java"}}};
}

}  // namespace testsift
