// All that fault seeding knows about a language. Lists are words with spaces between, and name
// tree-sitter's node types unless they say otherwise.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/model/family.h"

namespace testsift::backtest {

// Rewrites one node. Where the node is decides the kind of fault.
struct Rewrite {
  std::string_view name;
  std::string_view types;
  // `{0}` is the node's text, `{1}` the indent of its line, and `{2}` its first child.
  std::string_view replacement;
  std::string_view parents;  // Empty for any.
  std::string_view field;    // If set, that field of the node is rewritten in its place.
};

// Where the name of an added definition comes from.
enum class NameSource : uint8_t {
  mentioned,    // The words of `Addition::names` that the file uses.
  in_scope,     // Functions that the file calls, and that the project defines.
  exported,     // Any function that the project defines.
  inherited,    // Members of the class's bases, which it does not define.
  siblings,     // Members elsewhere that start as two of the class's do, such as `visit_Name`.
  missing,      // The words of `Addition::names` that the class does not define.
  own_members,  // What the class already defines.
  variables,    // What the file declares outside functions.
};

enum class Place : uint8_t { end_of_file, end_of_class };

// Adds a definition, and edits none.
struct Addition {
  std::string_view name;
  Place place;
  NameSource source;
  std::string_view text;  // `{0}` is the name, and `{1}` that of the class.
  std::string_view names;
  std::string_view needs;  // Text that the file must hold.
};

struct MutationRules {
  std::string_view functions;  // Each has a "body" field.
  std::string_view classes;    // Each has a "name" field.
  std::string_view bases;      // A child of a class that names its bases.
  std::string_view calls;      // What the first child names is run.
  std::string_view variables;
  std::string_view sharing_signs;  // Words that make a function shared code.
  std::vector<Rewrite> rewrites;
  std::vector<Addition> additions;
};

// Null for a family with no grammar.
const MutationRules* mutation_rules_for(Family family);

// What an operator or a literal can be mistaken for, in any language. Empty if nothing.
std::string_view swap_for(std::string_view token);

}  // namespace testsift::backtest
