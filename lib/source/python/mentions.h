// Tells what one name or string of Python source refers to, and what is done with it.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/model/statements.h"
#include "lib/source/syntax.h"

namespace testsift {

// Gives the ancestors of the node being visited, which is at level 0.
using Ancestors = std::function<Node(size_t level)>;

// What its surroundings do with the expression at `level`.
Use use_of(const Ancestors& ancestor, size_t level);

// Neither empty nor interpolated.
bool is_plain_string(Node node);

// `getattr(value, "name")`, `patch.object(value, "name")`
bool names_member_in_text(Node call);

// The variable that `a.b.c` starts at. Null for `f().c`.
Node root_of(Node attribute);

// Whether a string is all one name or dotted path.
bool is_dotted_path(std::string_view text);

// The words of a string that could be names.
std::vector<std::string_view> names_in(std::string_view text);

}  // namespace testsift
