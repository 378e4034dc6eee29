#pragma once

#include <functional>
#include <string>

#include "lib/record/driver.h"

namespace testsift {

using IsQuarantined = std::function<bool(const std::string& id)>;

// Runs the part. If only quarantined tests fail, runs it again without them and takes that status:
// a runner's one exit code cannot show that it did not also stop early, crash or miss a threshold.
// The results still hold the excused failures.
RunReport run_excusing(const Driver& driver, const Job& job, const Part& part,
                       const Arguments& forwarded, const IsQuarantined& is_quarantined);

}  // namespace testsift
