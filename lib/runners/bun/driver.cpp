// Bun's coverage leaves out JSON and test files, and some versions mark lines that did not run.

#include "lib/runners/javascript/driver.h"

namespace testsift {
namespace {

TracedRunner bun() {
  return {.signs = {.runner = "bun",
                    .files = {"bun.lock", "bun.lockb", "bunfig.toml"},
                    .module = "bun:test"},
          .usual_command = "bun test",
          .report_flags = {"--reporter=junit", "--reporter-outfile="},
          .fail_fast_flag = "--bail=1",
          .flags_with_value = {"-r", "--preload", "-t", "--test-name-pattern", "--timeout",
                               "--env-file", "--conditions", "--define", "--loader",
                               "--tsconfig-override", "--rerun-each", "--retry", "--seed",
                               "--max-concurrency", "--path-ignore-patterns", "--reporter",
                               "--reporter-outfile", "--coverage-reporter", "--coverage-dir"},
          .dropped_flags = {"--coverage*", "--reporter*", "--watch"},
          .file_of = &JunitCase::file};
}

}  // namespace

extern const Driver bun_driver = javascript_driver<bun>("bun");

}  // namespace testsift
