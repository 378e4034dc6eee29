// A file as a tree of statements, with the names that each binds and mentions. Recorded maps keep
// one for each measured file, so that an edit leads to lines, and lines to tests.
//
//   LIMIT = 3                     binds LIMIT
//   def full(cart):               binds full
//       return len(cart) > LIMIT  mentions len and LIMIT, but not the local cart
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "lib/model/lines.h"

namespace testsift {

// Raise this whenever the same text would give other statements. Maps with older ones then select
// by function and by reach, until they are recorded again.
inline constexpr uint32_t statements_version = 2;

// How a name is spelt. Maps store the numbers.
enum class Way : uint8_t {
  variable,       // `name`, where it is not local.
  own_member,     // `self.name`
  local_member,   // `anything.name`, where that starts at no variable of the module.
  global_member,  // `module.name`, or a member of another such variable.
  imported,       // `from module import name`, under a statement that mentions the module.
  module,         // `import name`, `from name import ...`: each part of a dotted path.
  path_text,      // A string that is a name or a dotted path, as `getattr` and `patch` take.
  word,           // A word of any other string, which may be code or a template.
  callee,         // A call or base that may act on loading, or a call made for its effect: "a.b".
};

// What is done with it. Maps store the numbers.
enum class Use : uint8_t {
  called,
  whole,      // It is passed on, so anything may look into it.
  operand,    // `name.member`, `name[key]`
  stored,     // It is itself assigned to or deleted.
  tested,     // `isinstance(value, name)`, `except name`
  inherited,  // It is a base class.
  noted,      // It is in an annotation.
  root,       // It is the first part of an absolute import.
};

struct Mention {
  uint32_t name = 0;
  Way way = Way::variable;
  Use use = Use::whole;

  auto operator<=>(const Mention&) const = default;
  static auto fields(auto& self) { return std::tie(self.name, self.way, self.use); }
};

// Stand-ins for names that code computes, mentioned as variables.
inline constexpr std::string_view any_variable = "<any variable>";    // globals(), eval()
inline constexpr std::string_view any_module = "<any module>";        // sys.modules
inline constexpr std::string_view any_test_module = "<test module>";  // request.module
inline constexpr std::string_view any_member = "<any member>";        // getattr(value, name), dir()
inline constexpr std::string_view any_note = "<any note>";            // __doc__, signature()

// Maps store the numbers.
enum class Form : uint8_t {
  simple,
  block,     // Its children run in order. The file is one.
  choice,    // An `if`, whose children are its blocks.
  compound,  // Any other statement with blocks.
  function,
  type,  // A class.
  import,
};

// What is known of a statement, as bits.
struct Trait {
  static constexpr uint16_t silent = 1;    // Coverage may mark no line when it runs.
  static constexpr uint16_t acts = 2;      // It does more than bind names.
  static constexpr uint16_t fallible = 4;  // It calls what has no effect, but rejects some input.
  static constexpr uint16_t computes = 8;  // It operates on values, and so may raise.
  static constexpr uint16_t fixture = 16;
  static constexpr uint16_t reads_notes = 32;  // A class whose annotations define its fields.
  static constexpr uint16_t hoisted = 64;      // It takes effect throughout its function.
  static constexpr uint16_t yields = 128;
  static constexpr uint16_t writes_to_closure_only = 256;
  static constexpr uint16_t drops_result = 512;     // It is a call, made for its effect.
  static constexpr uint16_t changes_global = 1024;  // `TABLE[key] = value`, `module.USERS.clear()`
  // The same for a parameter or the like, of which no name shows who else has it.
  static constexpr uint16_t changes_unknown = 2048;
};

struct SourceStatement {
  Form form = Form::simple;
  uint16_t traits = 0;
  uint32_t parent = 0;
  uint32_t end = 0;         // Its descendants follow it, up to here.
  LineRange lines;          // With its descendants.
  uint64_t hash = 0;        // Of its tokens, without its descendants' and its notes.
  uint64_t notes_hash = 0;  // Of its annotations and docstring. Outside function bodies only.
  std::vector<uint32_t> binds;
  std::vector<Mention> mentions;

  [[nodiscard]] bool is(uint16_t trait) const { return (traits & trait) != 0; }
  static auto fields(auto& self) {
    return std::tie(self.form, self.traits, self.parent, self.end, self.lines, self.hash,
                    self.notes_hash, self.binds, self.mentions);
  }
};

struct Statements {
  std::vector<SourceStatement>
      list;  // In source order. Empty if the language or the parse gives none.
  std::vector<std::string> names;

  [[nodiscard]] const SourceStatement& operator[](uint32_t index) const { return list.at(index); }
  [[nodiscard]] std::vector<uint32_t> children(uint32_t index) const;
  // The outermost function whose body holds it, or 0.
  [[nodiscard]] uint32_t function_around(uint32_t index) const;
  // The innermost class whose body holds it, or 0.
  [[nodiscard]] uint32_t class_around(uint32_t index) const;
  // What a function or class is called. Empty if it binds nothing.
  [[nodiscard]] std::string_view name_of(uint32_t index) const;
  // Whether it is, or is an item of, a statement that no other encloses.
  [[nodiscard]] bool is_at_top(uint32_t index) const;
  [[nodiscard]] std::vector<uint32_t> functions() const;  // The outermost, as in an Outline.
  [[nodiscard]] bool mentions(uint32_t index, std::string_view name) const;

  static auto fields(auto& self) { return std::tie(self.list, self.names); }
};

// The name under which a Python file is imported: "cart" for cart.py and for cart/__init__.py.
std::string_view module_name_of(std::string_view path);

}  // namespace testsift
