#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lib/source/outline/hash.h"
#include "lib/source/outline/state.h"

namespace testsift {

// `root` holds no syntax error. All but `line_count` is filled in.
Outline outline_of(Node root, const OutlineRules& rules);

// One pass over one file. A language's rules call back into it to ask and to report.
class Outliner {
 public:
  Outliner(const RuledGrammar& grammar, std::string_view source);
  Outline run(Node root);

  // 1 is the parent of the node being visited. Null above the root.
  [[nodiscard]] Node ancestor(size_t levels) const;
  [[nodiscard]] bool in_function() const { return open_.has_value(); }
  [[nodiscard]] bool in_nested_function() const { return frames_.back().scope.depth > 0; }
  [[nodiscard]] AccessPath path(Node expression) const { return state_.path(expression); }
  StateWatch& state() { return state_; }

  // The node being visited, or one of its children, is a declaration.
  void hoist(Node node) { hoisted_ = node; }
  // The rules are not asked about comments that start before the byte `end`.
  void set_comment_use(CommentUse use, uint32_t end) { settled_comments_ = {use, end}; }
  // The calls in this node run for each instance, not when the file loads.
  void defer_calls(Node node) { deferred_ = node; }
  void note_loading_call(Node node);
  void note_caching_alias(std::string_view name) { caching_aliases_.insert(name); }
  void note_alias(std::string_view alias, std::string_view name) { aliases_[alias] = name; }
  void note_yield();
  // Part of the body may run after the call has returned.
  void note_late_work();
  void note_process(Node mention) {
    outline_.starts_processes = true;
    outline_.process_lines.push_back(mention.lines().first);
  }
  void note_tests() { outline_.holds_tests = true; }
  // The grammar accepted what the language does not.
  void reject() { rejected_ = true; }

 private:
  struct Frame {
    Node node;
    const NodeKind* kind = nullptr;
    Sink sink = Sink::declaration;
    bool verbatim = false;
    bool is_branch = false;
    size_t statement = 0;  // The frame of the innermost statement.
    Scope scope;
  };
  struct OpenFunction {
    Node node;
    Node body;
    Function function;
    bool yields = false;
  };
  struct SettledComments {
    CommentUse use = CommentUse::prose;
    uint32_t end = 0;
  };

  bool enter(Node node);
  void leave();
  void apply_roles(Frame& frame);
  void read_comment(Node comment, Sink sink);
  void read_token(Node token, Sink sink);
  void read_decorator(Node decorator, Sink sink);
  void read_wrapping_call(Node call);
  void read_handed_names(Node call);
  [[nodiscard]] bool is_deferred(Node node) const;
  [[nodiscard]] bool is_result_unused() const;
  [[nodiscard]] bool is_caching_wrapper(std::string_view name) const;
  [[nodiscard]] bool may_be_unlisted_function(Node argument) const;
  void enter_function(Frame& frame);
  void close_function();
  [[nodiscard]] std::string qualified(std::string_view name) const;
  void finish();

  const RuledGrammar& grammar_;
  const OutlineRules& rules_;
  SyntaxHasher hasher_;
  StateWatch state_;
  Outline outline_;
  std::vector<Frame> frames_;  // The first stands above the root.
  std::optional<OpenFunction> open_;
  std::vector<LineRange> function_lines_;  // Whole definitions, as `outline_.functions`.
  Node hoisted_;
  Sharing decorated_as_ = Sharing::none;
  std::set<std::string_view> loading_callees_;
  std::vector<size_t> generators_;            // Positions in the outline's functions.
  std::set<std::string_view> cached_names_;   // From `f = memoize(f)`.
  uint32_t cached_until_ = 0;                 // The end of such a call.
  std::set<std::string_view> wrapped_names_;  // Those of them that may be another file's functions.
  std::set<std::string_view> caching_aliases_;
  std::map<std::string_view, std::string_view> aliases_;  // Of imported names.
  std::set<std::string_view> handed_names_;
  Node deferred_;
  SettledComments settled_comments_;
  std::string_view last_word_;
  bool rejected_ = false;
};

}  // namespace testsift
