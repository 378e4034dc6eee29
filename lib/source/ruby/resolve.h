#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// Follows requires, and constants as an autoloader would.
void link_ruby(Linker& linker, const NodeList& files);

}  // namespace testsift
