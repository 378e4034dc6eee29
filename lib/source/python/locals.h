#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "lib/source/syntax.h"

namespace testsift {

// The variables of one function.
struct PythonScope {
  std::set<std::string_view> locals;
  std::set<std::string_view> globals;  // Declared so, which hides an outer function's local.
  std::set<std::string_view> fresh;    // The locals that only ever hold what the function made.
  bool is_constructor = false;
};

// Leaves out the variables of comprehensions and lambdas.
PythonScope scope_of(Node function);

// The names that a module defines, or imports from a module that is not well known.
std::set<std::string_view> own_names_of(Node module);

// Whether `name`, an identifier inside that comprehension or lambda, is one of its own variables.
bool is_variable_of(Node expression, Node name);

// The names that an assignment's target, or a parameter, binds.
std::vector<std::string_view> names_bound_by(Node target);

// The name that one item of an import statement binds: `a` for `a.b`, and `c` for `a.b as c`.
std::string_view name_imported_by(Node item);

}  // namespace testsift
