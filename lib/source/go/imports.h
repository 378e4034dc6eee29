#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// Specifiers are import paths and `go:embed` patterns. `//go:build ignore` declares "ignore".
std::vector<Import> go_imports(std::string_view text, Node root);

}  // namespace testsift
