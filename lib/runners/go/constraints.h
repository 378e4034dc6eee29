#pragma once

#include "lib/base/files.h"

namespace testsift::go {

// Whether every Go file in the folder is tied to a build tag or a system, so that under some
// flags there is no package. False if there is no such file.
bool may_be_excluded(const fs::path& folder);

}  // namespace testsift::go
