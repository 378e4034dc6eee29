#pragma once

#include "lib/select/verdict.h"

namespace testsift {

// It is neither a suite's nor a file's.
inline bool could_be_anywhere(const Pick& pick) {
  return pick.suites.empty() && !pick.names_container;
}

}  // namespace testsift
