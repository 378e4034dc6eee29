#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// sys.path is not known, so a name is looked up from every folder that could be on it.
void link_python(Linker& linker, const NodeList& files);

}  // namespace testsift
