#pragma once

#include <string_view>
#include <vector>

#include "lib/source/outline/grammar.h"

namespace testsift {

// Where an expression such as `self.cache[key].get()` leads.
struct AccessPath {
  std::string_view root;    // "self". Empty if it starts at a literal or a new object.
  std::string_view member;  // "cache". Empty if the first step has no name.
  std::string_view last;    // "get". The root, if there are no steps.
  int steps = 0;            // 3. Calls are not counted.
  bool computed = false;    // It passes through a call that is not a plain look-up.
};

AccessPath path_of(Node expression, const RuledGrammar& grammar);

// The names and paths that a pattern or parameter list binds, without its types and defaults.
std::vector<Node> targets_of(Node pattern, const RuledGrammar& grammar);

}  // namespace testsift
