#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// Reads tokens and needs no root, so it serves Kotlin too.
std::vector<Import> java_imports(std::string_view text, Node root);

}  // namespace testsift
