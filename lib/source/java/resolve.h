#pragma once

#include "lib/source/link/linker.h"

namespace testsift {

// The files of a package see each other, except that main code does not see tests.
void link_java(Linker& linker, const NodeList& files);

}  // namespace testsift
