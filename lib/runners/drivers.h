#pragma once

#include <span>
#include <string_view>

#include "lib/record/driver.h"

namespace testsift {

std::span<const Driver* const> all_drivers();

// Null if `record` and `run` do not know the runner.
const Driver* find_driver(std::string_view runner);

}  // namespace testsift
