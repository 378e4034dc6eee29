#include "lib/source/outline/outliner.h"

#include <algorithm>
#include <cctype>

#include "lib/base/hash.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/source/outline/lines.h"

namespace testsift {

Outline outline_of(Node root, const OutlineRules& rules) {
  return Outliner(RuledGrammar::of(ts_node_language(root.raw()), rules), root.source()).run(root);
}

Outliner::Outliner(const RuledGrammar& grammar, std::string_view source)
    : grammar_(grammar),
      rules_(grammar.rules()),
      hasher_(source, rules_.gap_matters),
      state_(grammar) {
  static const NodeKind no_kind;
  frames_.push_back({.kind = &no_kind});
}

Outline Outliner::run(Node root) {
  root.walk([this](Node node) { return enter(node); }, [this] { leave(); });
  if (rejected_) return {.parse = Parse::failed};
  hasher_.add_text_until(root.source().size(), false, Sink::declaration);
  finish();
  return std::move(outline_);
}

Node Outliner::ancestor(size_t levels) const {
  return levels < frames_.size() ? frames_[frames_.size() - 1 - levels].node : Node();
}

bool Outliner::enter(Node node) {
  Frame next = frames_.back();
  hasher_.add_text_until(node.start(), next.verbatim, next.sink);
  if (next.kind->is(Role::statements)) next.statement = frames_.size();
  next.node = node;
  next.kind = &grammar_.kind_of(node);
  next.is_branch = false;
  Frame& frame = frames_.emplace_back(next);
  if (rejected_) return false;
  if (frame.kind->is(Role::comment) && !frame.verbatim) {
    read_comment(node, frame.sink);
    return false;
  }

  if (open_ && node == open_->body) {
    frame.sink = Sink::body;
    state_.note(std::exchange(decorated_as_, Sharing::none));
  }
  if (frame.kind->roles != 0 || frame.kind->visit) apply_roles(frame);
  if (frame.sink == Sink::body && (node == hoisted_ || frame.kind->is(Role::hoisted))) {
    frame.sink = Sink::both;
  }
  frame.is_branch = ts_node_child_count(node.raw()) > 0 || !ancestor(1);
  if (frame.is_branch) {
    hasher_.open(node, frame.sink);
  } else {
    read_token(node, frame.sink);
  }
  return frame.is_branch;
}

void Outliner::leave() {
  const Frame& frame = frames_.back();
  if (frame.is_branch) {
    hasher_.add_text_until(frame.node.end(), frame.verbatim, frame.sink);
    hasher_.close(frame.sink);
    if (frame.statement == frames_.size() - 1 && !frame.kind->is(Role::decorator)) {
      decorated_as_ = Sharing::none;
    }
  }
  if (open_ && frame.node == open_->node) close_function();
  frames_.pop_back();
}

void Outliner::apply_roles(Frame& frame) {
  const Node node = frame.node;
  const NodeKind& kind = *frame.kind;
  frame.verbatim |= kind.is(Role::verbatim);
  if (kind.is(Role::scope)) frame.scope.end = node.end();
  if (kind.is(Role::statements)) decorated_as_ = Sharing::none;
  if (kind.is(Role::function)) enter_function(frame);
  if (kind.is(Role::decorator)) read_decorator(node, frame.sink);
  if (kind.is(Role::call) && frame.sink == Sink::declaration) {
    note_loading_call(node);
    read_wrapping_call(node);
    read_handed_names(node);
    loading_callees_.insert(path(node).last);
  }
  state_.move_to(node.start(), frame.scope);
  state_.read(node, kind);
  if (kind.is(Role::call) && open_ && is_result_unused()) state_.read_command(node);
  if (kind.visit) kind.visit(node, *this);
}

void Outliner::read_comment(Node comment, Sink sink) {
  const bool settled = comment.start() < settled_comments_.end;
  hasher_.add_comment(comment, settled ? settled_comments_.use : rules_.comment_use(comment, *this),
                      sink);
}

void Outliner::read_token(Node token, Sink sink) {
  const std::string_view text = token.text();
  hasher_.add_token(token, text, sink);
  if (text.empty() || !is_word_character(text.front())) return;
  const std::string_view previous_word = std::exchange(last_word_, text);
  const std::vector<TokenSign>* signs = grammar_.signs_of(text);
  if (!signs) return;
  for (const TokenSign& sign : *signs) {
    if (!sign.previous_word.empty() && sign.previous_word != previous_word) continue;
    if (sign.meaning == TokenSign::Meaning::caching) state_.note(Sharing::cached);
    if (sign.meaning == TokenSign::Meaning::process) {
      outline_.starts_processes = true;
      if (previous_word != "import") note_process(token);
    }
    if (sign.meaning == TokenSign::Meaning::test) note_tests();
  }
}

void Outliner::read_decorator(Node decorator, Sink sink) {
  const std::string_view text = decorator.text();
  Sharing sharing = Sharing::cached;
  if (rules_.marks_fixture && rules_.marks_fixture(text)) {
    sharing = Sharing::fixture;
  } else if (!is_caching_wrapper(text.substr(0, text.find_first_of("(=")))) {
    return;
  }
  if (sink == Sink::declaration) {
    decorated_as_ = sharing;
  } else {
    state_.note(sharing);
  }
}

void Outliner::read_wrapping_call(Node call) {
  const AccessPath callee = path(call);
  if (!is_caching_wrapper(callee.root) && !is_caching_wrapper(callee.member) &&
      !is_caching_wrapper(callee.last)) {
    return;
  }
  cached_until_ = std::max(cached_until_, call.end());
  for (const Node argument : call.field("arguments").named_children()) {
    cached_names_.insert(last_name(argument.text()));
    if (may_be_unlisted_function(argument)) wrapped_names_.insert(last_name(argument.text()));
  }
}

// What is called may keep a function that it is given, and the results of calling it.
void Outliner::read_handed_names(Node call) {
  if (is_deferred(call)) return;
  Node keyword;
  call.field("arguments").walk([&](Node node) {
    const NodeKind& kind = grammar_.kind_of(node);
    if (node == keyword || kind.is(Role::call) || kind.is(Role::function)) return false;
    if (node.type() == "keyword_argument") keyword = node.field("name");
    if (!kind.is(Role::name) && !kind.is(Role::access) &&
        node.type() != "shorthand_property_identifier") {
      return true;
    }
    handed_names_.insert(kind.is(Role::access) ? path(node).last : node.text());
    return false;
  });
}

bool Outliner::is_deferred(Node node) const {
  return deferred_.start() <= node.start() && node.start() < deferred_.end();
}

bool Outliner::is_result_unused() const {
  size_t levels = 1;
  while (ancestor(levels).type().starts_with("await")) ++levels;
  const Node parent = ancestor(levels);
  if (!parent || parent.field("condition") == ancestor(levels - 1)) return false;
  return is_listed(parent.type(), "expression_statement if_modifier unless_modifier") ||
         grammar_.kind_of(parent).is(Role::statements);
}

bool Outliner::is_caching_wrapper(std::string_view name) const {
  if (name.starts_with('@')) name.remove_prefix(1);
  return names_caching_wrapper(name) || caching_aliases_.contains(name);
}

// A lambda that counts as no function, or a name that is not spelt like a constant or a class.
bool Outliner::may_be_unlisted_function(Node argument) const {
  const NodeKind& kind = grammar_.kind_of(argument);
  if (kind.is(Role::function)) return argument.type() == "lambda";
  const std::string_view name = last_name(argument.text());
  return (kind.is(Role::name) || kind.is(Role::access)) && !kind.is(Role::call) && !name.empty() &&
         std::isupper(static_cast<unsigned char>(name.front())) == 0;
}

void Outliner::note_loading_call(Node node) {
  if (is_deferred(node)) return;
  // Coverage may mark only the first line of the statement.
  const Node statement = frames_[frames_.back().statement].node;
  outline_.loading_calls.push_back(
      {(statement ? statement : node).lines().first, node.lines().last});
}

void Outliner::note_yield() {
  if (open_) open_->yields = true;
  note_late_work();
}

void Outliner::note_late_work() {
  if (open_) open_->function.entry = {};
}

void Outliner::enter_function(Frame& frame) {
  const Node node = frame.node;
  if (open_) {
    note_late_work();
    if (!rules_.is_inline || !rules_.is_inline(node, *this)) ++frame.scope.depth;
  } else {
    FunctionParts parts = rules_.function_parts(node, *this);
    if (!parts.body) return;
    if (node.start() < cached_until_) parts.sharing = Sharing::cached;
    open_ = {node, parts.body, {qualified(parts.name), parts.lines, parts.entry}};
    state_.begin_function(parts);
  }
  frame.scope.end = node.end();
  state_.move_to(node.start(), frame.scope);
  const Node parameters = node.field("parameters");
  state_.declare_parameters(parameters ? parameters : node.field("parameter"));
}

void Outliner::close_function() {
  open_->function.body_hash = hasher_.end_body(open_->yields);
  if (open_->yields) generators_.push_back(outline_.functions.size());
  outline_.functions.push_back(std::move(open_->function));
  function_lines_.push_back(open_->node.lines());
  state_.end_function();
  open_.reset();
}

std::string Outliner::qualified(std::string_view name) const {
  std::string whole;
  for (const Frame& frame : frames_) {
    if (!frame.kind->is(Role::container)) continue;
    const std::string_view container = frame.kind->first(Role::container, frame.node).text();
    if (!container.empty()) whole.append(container.substr(0, container.find('<'))).append(".");
  }
  return whole.append(name);
}

void Outliner::finish() {
  outline_.parse = Parse::parsed;
  outline_.code_hash = outline_.declaration_hash = hasher_.declaration_hash();
  for (Function& function : outline_.functions) {
    outline_.code_hash = hash_bytes(std::to_string(function.body_hash), outline_.code_hash);
    if (cached_names_.contains(last_name(function.name))) function.sharing = Sharing::cached;
    wrapped_names_.erase(last_name(function.name));
  }
  // `ids = count_up()` runs none of the generator, and leaves it to run on from test to test.
  for (const size_t index : generators_) {
    Function& generator = outline_.functions[index];
    if (loading_callees_.contains(last_name(generator.name))) generator.sharing = Sharing::cached;
  }
  judge_sharing(state_.summaries(), outline_.functions);

  // A call may hold whole functions, as `test("a", () => {...})` does. They do not run with it.
  std::vector<LineRange> bodies;
  for (size_t index = 0; index < function_lines_.size(); ++index) {
    const Function& function = outline_.functions[index];
    const LineRange whole = function_lines_[index];
    const LineRange inner{std::max(function.body.first, whole.first + 1),
                          std::min(function.body.last, whole.last - 1)};
    if (inner.first <= inner.last) bodies.push_back(inner);
    // With no line of its own, only its definition's lines can show that it ran.
    if (function.body.first == 0 && function.sharing != Sharing::none) {
      outline_.loading_calls.push_back(whole);
    }
  }
  outline_.loading_calls = ranges_without(std::move(outline_.loading_calls), bodies);

  for (const std::string_view name : handed_names_) {
    if (!name.empty()) outline_.handed_names.emplace_back(name);
    const auto alias = aliases_.find(name);
    if (alias != aliases_.end()) outline_.handed_names.emplace_back(alias->second);
  }
  sort_distinct(outline_.handed_names);

  // `get = cache(compute)` makes a caching function of an imported one, with no line of its own.
  for (const std::string_view name : wrapped_names_) {
    outline_.functions.push_back({.name = std::string(name), .sharing = Sharing::cached});
  }
}

}  // namespace testsift
