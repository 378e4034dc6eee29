// What a language tells the outliner. Lists of names are strings of words with spaces between.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/model/outline.h"
#include "lib/source/syntax.h"

namespace testsift {

class Outliner;

// What a type of node is to the outliner. Where a role reads children, a type is listed with
// their fields, as in "attribute.object.attribute". With no field it reads the first named child.
enum class Role : uint8_t {
  comment,
  verbatim,     // All that is in it counts, spaces and comments too.
  statements,   // Its children are statements or members.
  container,    // .name: it qualifies the names of the functions in it.
  function,     // Named or not.
  decorator,    // It precedes the body of what it decorates.
  hoisted,      // It is a declaration even inside a body.
  call,         // Also what constructs or decorates.
  scope,        // Variables declared in it end with it.
  name,         // A variable.
  access,       // .operand.member: one step of a path such as `a.b[c].d()`.
  wrapper,      // .operand: it stands for its operand, as parentheses do.
  declaration,  // .names.value
  assignment,   // .target.value
  condition,    // .tested
  binary,
  count
};

// Whose state a name leads to.
enum class Owner : uint8_t { local, instance, shared };

// When assigning to a plain name makes a new variable.
enum class Binding : uint8_t { never, unless_visible, in_each_function };

enum class CommentUse : uint8_t {
  prose,
  code,       // It belongs to the body or declaration that it is in.
  directive,  // A declaration wherever it is.
};

struct FunctionParts {
  std::string name;
  Node body;
  LineRange lines;  // Becomes Function::body.
  LineRange entry;
  Sharing sharing = Sharing::none;
  bool constructs = false;      // What it finds unset on its instance is new, not lazy.
  bool self_is_shared = false;  // `self` or `this` is a class, a module or a constant.
};

// The spaces, line ends and comments between two tokens.
struct Gap {
  std::string_view before;
  std::string_view after;
  bool breaks_line = false;
  bool in_brackets = false;
};

struct OutlineRules {
  using Visit = void (*)(Node, Outliner&);

  std::vector<std::pair<Role, std::string_view>> roles;
  // Called on entering nodes of these types, for what no role expresses.
  std::vector<std::pair<std::string_view, Visit>> visits;

  // For a function that is in no other. With no body, what it holds counts as outside functions.
  FunctionParts (*function_parts)(Node, const Outliner&) = nullptr;
  // Whether a nested function is done when its parent returns, so that their locals are one.
  bool (*is_inline)(Node, const Outliner&) = nullptr;
  CommentUse (*comment_use)(Node, Outliner&) = nullptr;
  // Grammars accept some line breaks and spaces that the language rejects or reads otherwise.
  bool (*gap_matters)(const Gap&) = nullptr;
  bool (*marks_fixture)(std::string_view decorator) = nullptr;
  // For names that the function does not declare. The default is Owner::shared.
  Owner (*owner_of_free_name)(std::string_view) = nullptr;

  Binding assignment_binds = Binding::never;
  std::string_view mutating_methods;    // Beyond those that all languages have.
  std::string_view mutating_functions;  // They change their first argument.
  // Tokens, each alone or with the word that must precede it: "os.system".
  std::string_view caching_tokens;
  std::string_view process_tokens;
  std::string_view test_tokens;
};

const OutlineRules& go_outline_rules();
const OutlineRules& java_outline_rules();
const OutlineRules& javascript_outline_rules();  // TypeScript and TSX too.
const OutlineRules& python_outline_rules();
const OutlineRules& ruby_outline_rules();
const OutlineRules& rust_outline_rules();

}  // namespace testsift
