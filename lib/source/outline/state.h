// Looks for signs that a function's work outlives its call. It follows names, not values:
//
//   def rate(code):
//       table = _RATES                a local that leads to shared state
//       table[code] = load(code)      a write to it: Sharing::writes_state
//
//   def rates(self):
//       if self._rates is None:       a member that is tested
//           self._rates = load()      and then filled: Sharing::cached
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lib/source/outline/paths.h"
#include "lib/source/outline/sharing.h"
#include "lib/source/outline/words.h"

namespace testsift {

// Where the walk is, as far as variables are concerned.
struct Scope {
  uint32_t end = 0;    // The byte at which a variable declared here ends.
  uint32_t depth = 0;  // How many functions that may outlive their parent enclose it.
};

// Apart from the fields of classes, all that is reported is ignored outside functions.
class StateWatch {
 public:
  explicit StateWatch(const RuledGrammar& grammar) : grammar_(grammar) {}

  void begin_function(const FunctionParts& parts);
  void end_function();
  // For each function begun, in order.
  [[nodiscard]] const std::vector<StateSummary>& summaries() const { return summaries_; }

  void move_to(uint32_t offset, Scope scope) {
    offset_ = offset;
    scope_ = scope;
  }
  // Reads a node that has one of the roles which concern variables.
  void read(Node node, const NodeKind& kind);
  // A call made for its effect may fill its receiver or an argument.
  void read_command(Node call);

  void note(Sharing sharing);
  void note_write_to_closure();
  void note_given_call();
  void add_field(std::string_view name, Owner owner);
  void declare(std::string_view name, Owner owner);
  void declare(Node pattern, Node value = {});
  void declare_parameters(Node parameters);
  void test(const AccessPath& path);
  void test(Node expression) { test(path(expression)); }
  // Something is stored in, or taken out of, what `path` leads to.
  void change_inside(AccessPath path, Change change, Node at);

  [[nodiscard]] AccessPath path(Node expression) const { return path_of(expression, grammar_); }

 private:
  struct Place {
    Owner owner = Owner::local;
    std::string_view member;  // Of the instance.
    int steps = 0;            // From the instance.
  };
  struct Variable {
    Place place;            // What it was set from.
    bool is_copy = false;   // It holds something computed from `place`, not a part of it.
    bool is_given = false;  // It is a parameter, or comes from one.
    Scope scope;
  };

  Variable* find(std::string_view name);
  Place place_of(const AccessPath& path);
  Variable holding(Node value);
  void read_assignment(Node node, Node target, Node value);
  void read_binary(Node node);
  void read_call(Node node);
  void note_store(Node at, Change change);
  void read_callee(const AccessPath& callee);
  void write(const AccessPath& path, Change change, Node at);

  const RuledGrammar& grammar_;
  std::map<std::string_view, Owner> fields_;
  std::vector<StateSummary> summaries_;
  std::unordered_map<std::string_view, std::vector<Variable>> variables_;
  bool in_function_ = false;
  bool self_is_shared_ = false;
  uint32_t offset_ = 0;
  Scope scope_;
};

}  // namespace testsift
