#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// Links by go.mod files alone, whatever the build tags say.
void link_go(Linker& linker, const NodeList& files);

}  // namespace testsift
