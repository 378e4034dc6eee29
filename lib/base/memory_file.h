#pragma once

#include <string_view>

#include "lib/base/files.h"

namespace testsift {

// A file on no disk, to be read from its start. Throws Failure.
Descriptor memory_file(std::string_view content = {});

}  // namespace testsift
