#pragma once

#include "lib/history/history.h"
#include "lib/rank/candidates.h"

namespace testsift::rank {

// Adds the signals of past failures. Recent durations replace the recording's, and a test that has
// never been timed is taken to last as long as the median one.
void add_past(Candidates& candidates, const History& history, const Verdict& verdict);

}  // namespace testsift::rank
