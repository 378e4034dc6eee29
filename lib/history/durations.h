#pragma once

#include <map>

#include "lib/history/history.h"

namespace testsift {

// For each test, the median microseconds of its last five recent runs that did not fail.
std::map<TestName, uint64_t> typical_durations(const History& history);

}  // namespace testsift
