// Drives Deno and Bun. Each test file is recorded in a process of its own, under strace, which
// tells the files that it used but not their lines.
#pragma once

#include <string>
#include <string_view>

#include "formats/results/junit.h"
#include "lib/record/driver.h"
#include "lib/runners/javascript/detect.h"

namespace testsift {

struct TracedRunner {
  RunnerSigns signs;
  std::string_view usual_command;
  Arguments report_flags;  // The last is completed by the path of the JUnit report.
  std::string fail_fast_flag;
  Patterns flags_with_value;
  Patterns dropped_flags;  // Those that ours replace, or that would fail a part of the suite.
  std::string JunitCase::* file_of = nullptr;
};

Evidence record_tests(const TracedRunner& runner, const Job& job, const Part& part);
RunReport run_tests(const TracedRunner& runner, const Job& job, const Part& part,
                    const Arguments& forwarded);

}  // namespace testsift
