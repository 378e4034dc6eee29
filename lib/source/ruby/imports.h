#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// A path that starts with a dot is relative to the file, and any other is on the load path.
std::vector<Import> ruby_imports(std::string_view text, Node root);

}  // namespace testsift
