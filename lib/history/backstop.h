#pragma once

#include <string_view>

#include "lib/history/history.h"

namespace testsift {

// How many runs in a row, before `next`, were asked for the suite and did not run it whole.
// Imported reports do not count. The shards of a job count once, and those of `next`'s own job not
// at all, so that they agree whichever ends first.
size_t runs_since_whole(const History& history, std::string_view suite, const Run& next);

}  // namespace testsift
