// What `run` says on stderr when the tests have ended.
#pragma once

#include "lib/history/run.h"
#include "lib/suites/run_suites.h"

namespace testsift {

void print_summary(const SuiteRuns& runs, const Verdict& verdict, Shard shard);

// What the selection would have skipped, saved and missed. For runs that measure misses.
void print_measurement(std::span<const NewRun> entries);

}  // namespace testsift
