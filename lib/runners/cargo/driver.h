#pragma once

#include "lib/record/driver.h"

namespace testsift::cargo {

Evidence record(const Job& job, const Part& part);

}  // namespace testsift::cargo
