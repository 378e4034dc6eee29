#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// Links as Node, TypeScript, Deno, Jest and bundlers would, taken together.
void link_javascript(Linker& linker, const NodeList& files);

}  // namespace testsift
