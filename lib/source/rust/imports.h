#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// Modules are spelt as paths: "a/b" for `mod a { mod b; }`, and "a/c.rs" for `#[path]`.
std::vector<Import> rust_imports(std::string_view text, Node root);

}  // namespace testsift
