#pragma once

#include <string_view>

#include "lib/source/link/linker.h"

namespace testsift {

// Depends on what an importer of the package compiles.
inline NodeId go_package_hub(Linker& linker, std::string_view folder) {
  return linker.hub("package " + dotted_folder(folder));
}

// Depends on the package, its test files and its testdata. Only those test files depend on it.
inline NodeId go_tests_hub(Linker& linker, std::string_view folder) {
  return linker.hub("tests of " + dotted_folder(folder));
}

}  // namespace testsift
