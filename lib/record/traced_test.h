// For drivers whose only evidence is a trace of each test's own process.
#pragma once

#include <string_view>

#include "lib/model/evidence.h"
#include "lib/record/job.h"
#include "lib/record/strace.h"

namespace testsift {

// Evidence with no tests yet. Throws Failure if strace is missing or may not trace.
Evidence start_traced_evidence();

// Adds a test with the files that the strace log `trace` shows it to have used.
void add_traced_test(const Job& job, std::string_view id, TestResult result, const TraceLog& trace,
                     Evidence& evidence);

}  // namespace testsift
