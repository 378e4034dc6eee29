#pragma once

#include "lib/model/statements.h"
#include "lib/source/outline/rules.h"

namespace testsift {

// `root` holds no syntax error.
Statements python_statements(Node root, const OutlineRules& rules);

}  // namespace testsift
