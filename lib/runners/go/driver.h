#pragma once

#include "lib/record/driver.h"

namespace testsift::go {

Evidence record(const Job& job, const Part& part);
RunReport run(const Job& job, const Part& part, const Arguments& forwarded);

}  // namespace testsift::go
