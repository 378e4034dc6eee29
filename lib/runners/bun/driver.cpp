// Bun's coverage leaves out JSON and test files, and some versions mark lines that did not run.

#include "lib/runners/javascript/detect.h"
#include "lib/runners/javascript/traced.h"

namespace testsift {
namespace {

TracedRunner bun() {
  return {.usual_command = "bun test",
          .report_flags = {"--reporter=junit", "--reporter-outfile="},
          .flags_with_value = {"-r", "--preload", "-t", "--test-name-pattern", "--timeout",
                               "--env-file", "--conditions", "--define", "--loader",
                               "--tsconfig-override", "--rerun-each", "--retry", "--seed",
                               "--max-concurrency", "--path-ignore-patterns", "--reporter",
                               "--reporter-outfile", "--coverage-reporter", "--coverage-dir"},
          .dropped_flags = {"--coverage*", "--reporter*", "--watch"},
          .file_of = &JunitCase::file};
}

std::vector<Suite> detect(const Checkout& checkout) {
  return detect_javascript_suites(
      checkout,
      {.runner = "bun", .files = {"bun.lock", "bun.lockb", "bunfig.toml"}, .module = "bun:test"});
}

Evidence record(const Job& job, const Part& part) {
  return record_with_strace(bun(), job, part);
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  return run_with_junit(bun(), job, part, forwarded);
}

}  // namespace

extern const Driver bun_driver = {"bun", detect, record, run};

}  // namespace testsift
