// What a Python statement is, by its own syntax alone.
#pragma once

#include "lib/model/statements.h"
#include "lib/source/syntax.h"

namespace testsift {

Form python_form_of(Node statement);
bool is_python_import(Node statement);
// Whether it has no effect of its own but to bind names.
bool only_binds(Node statement);
// An f-string does, though it stands where a docstring would.
bool runs_code(Node text);
bool is_python_docstring(Node statement);
// Whether coverage may mark no line when the statement runs.
bool is_silent_in_python(Node statement);

}  // namespace testsift
