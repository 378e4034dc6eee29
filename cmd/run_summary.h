// What `run` says on stderr when the tests have ended.
#pragma once

#include "lib/history/run.h"
#include "lib/suites/run_suites.h"

namespace testsift {

void print_summary(const SuiteRuns& runs, const Verdict& verdict, Shard shard);

// What the selection would have skipped, saved and missed. For runs that measure misses.
void print_measurement(std::span<const NewRun> entries);

// For a run with arguments for the runners. It still passes: a job that adds `-m slow` must not
// fail whenever a change reaches no such test.
void warn_if_nothing_ran(const SuiteRuns& runs);

}  // namespace testsift
