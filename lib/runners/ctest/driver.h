#pragma once

#include "lib/record/driver.h"

namespace testsift::ctest {

Evidence record(const Job& job, const Part& part);

}  // namespace testsift::ctest
