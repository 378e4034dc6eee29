#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// Scans lines, whatever `#if` says. A quoted include is plain, and one in angle brackets soft.
std::vector<Import> c_imports(std::string_view text, Node root);

}  // namespace testsift
