#pragma once

#include "lib/record/driver.h"

namespace testsift {

// Records the tests of `part` again, and takes the others from `carried`, the suite's earlier
// evidence. If a test that was asked for does not run, the whole suite is recorded.
Evidence record_update(const Driver& driver, const Job& job, Part part, const Evidence& carried);

}  // namespace testsift
