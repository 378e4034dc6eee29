#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// What a Python file may say of itself, as an Import::Kind::declares.
inline constexpr std::string_view declares_tests = "tests";
inline constexpr std::string_view declares_fixtures = "fixtures";
inline constexpr std::string_view declares_hooks = "hooks";

// Specifiers are dotted names, with leading dots if they are relative.
std::vector<Import> python_imports(std::string_view text, Node root);

}  // namespace testsift
