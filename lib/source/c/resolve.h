#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// Include paths are not known, so an include names every file that ends like it.
void link_c(Linker& linker, const NodeList& files);

}  // namespace testsift
