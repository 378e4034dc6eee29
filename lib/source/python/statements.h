#pragma once

#include "lib/model/statements.h"
#include "lib/source/outline/rules.h"

namespace testsift {

// `root` holds no syntax error.
Statements python_statements(Node root, const OutlineRules& rules);

bool is_python_docstring(Node statement);
// Whether coverage may mark no line when the statement runs.
bool is_silent_in_python(Node statement);

}  // namespace testsift
