// The history as `select` and `run` take it. Trouble with it is a reason to run everything.
#pragma once

#include <string>

#include "lib/base/files.h"
#include "lib/history/history.h"
#include "lib/select/still_failing.h"

namespace testsift {

// TESTSIFT_VARIANT, by which the jobs of a CI matrix tell their runs apart.
std::string current_variant();

// It takes no longer with a long history.
PastFailures read_past_failures(const fs::path& path);

struct Past {
  History history;  // Empty if it cannot be read.
  PastFailures failures;
};

Past read_past(const fs::path& path);

}  // namespace testsift
