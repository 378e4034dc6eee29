#pragma once

#include <string>
#include <vector>

#include "lib/suites/excused_run.h"

namespace testsift {

struct CheckedRun {
  RunReport report;
  std::vector<std::string>
      missing;  // Selected tests that did not run. If any, the whole suite did.
};

// The ids that `part` lists and that have no outcome.
std::vector<std::string> missing_from(const TestResults& results, const Part& part);
std::string widening_notice(const std::vector<std::string>& missing);

// Most runners exit 0 on a name that matches nothing, so this compares what ran with what was
// asked for, and runs the whole suite if something is missing.
CheckedRun run_and_check(const Driver& driver, const Job& job, const Part& part,
                         const Arguments& forwarded, const IsQuarantined& is_quarantined);

}  // namespace testsift
