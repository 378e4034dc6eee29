#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// Specifiers are dotted names, with leading dots if they are relative.
std::vector<Import> python_imports(std::string_view text, Node root);

}  // namespace testsift
