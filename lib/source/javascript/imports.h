#pragma once

#include <string_view>
#include <vector>

#include "lib/model/imports.h"
#include "lib/source/syntax.h"

namespace testsift {

// For TypeScript too. With a null or faulty root, as for Vue or Flow, it also scans the text.
std::vector<Import> javascript_imports(std::string_view text, Node root);

}  // namespace testsift
