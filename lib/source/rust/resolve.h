#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// A library is compiled as one unit, so its files share a hub and `use` lines are not followed.
void link_rust(Linker& linker, const NodeList& files);

}  // namespace testsift
