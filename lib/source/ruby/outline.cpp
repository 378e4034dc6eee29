#include "lib/base/text.h"
#include "lib/source/outline/lines.h"
#include "lib/source/outline/outliner.h"

namespace testsift {
namespace {

// Ruby compiles these away when they end a method.
bool is_silent(Node statement) {
  const std::string_view text = statement.text();
  return is_listed(text, "nil return ;") || text == "return nil";
}

bool is_block(Node node) {
  return is_listed(node.type(), "block do_block");
}

// The method to which the block being visited is given.
std::string_view block_taker(const Outliner& outliner) {
  const Node parent = outliner.ancestor(1);
  return parent.type() == "lambda" ? "lambda" : parent.field("method").text();
}

bool is_on_class_or_module(Node method, const Outliner& outliner) {
  if (method.type() == "singleton_method") return true;
  for (size_t level = 1; const Node owner = outliner.ancestor(level); ++level) {
    if (owner.type() == "class") return false;
    if (is_listed(owner.type(), "module singleton_class")) return true;
  }
  return false;
}

// Most blocks outside methods, such as `describe` and `included`, run when the file loads.
FunctionParts block_parts(Node block, const Outliner& outliner) {
  constexpr std::string_view run_later =
      "it specify example scenario test let let! subject subject! before after around setup "
      "teardown before_all let_it_be define_method lambda proc";
  const std::string_view taker = block_taker(outliner);
  if (!is_listed(taker, run_later)) return {};
  FunctionParts parts{.name = "(block of " + std::string(taker) + ")", .body = block.field("body")};
  const Node scope = outliner.ancestor(1).field("arguments").named_child(0);
  if (is_listed(taker, "before_all let_it_be") || is_listed(scope.text(), ":all :context :suite")) {
    parts.sharing = Sharing::fixture;
  }
  parts.self_is_shared = is_listed(taker, "lambda proc");
  return parts;
}

FunctionParts method_parts(Node method, const Outliner& outliner) {
  FunctionParts parts{.name = std::string(method.field("name").text()),
                      .body = method.field("body")};
  if (is_listed(parts.name, "before_all after_all startup")) parts.sharing = Sharing::fixture;
  parts.constructs = parts.name == "initialize";
  parts.self_is_shared = is_on_class_or_module(method, outliner);
  return parts;
}

FunctionParts function_parts(Node node, const Outliner& outliner) {
  FunctionParts parts = is_block(node) ? block_parts(node, outliner) : method_parts(node, outliner);
  if (is_listed(parts.body.type(), "body_statement block_body")) {
    set_own_lines(parts, parts.body.named_children(), node.lines().last - 1, is_silent);
  }
  return parts;
}

bool is_inline(Node node, const Outliner& outliner) {
  return is_block(node) &&
         !is_listed(block_taker(outliner), "lambda proc new define_method define_singleton_method");
}

CommentUse comment_use(Node comment, Outliner&) {
  constexpr std::string_view magic =
      "coding: coding= frozen_string_literal frozen-string-literal warn_indent warn-indent "
      "shareable_constant_value shareable-constant-value :nocov:";
  const std::string text = lower_case(comment.text());
  const bool directs = (comment.start() == 0 && text.starts_with("#!")) ||
                       contains_any(text, magic) || text.starts_with("# typed:");
  return directs ? CommentUse::directive : CommentUse::prose;
}

// A space can turn an operator into an argument, as in `size -1` and `list [0]`.
bool gap_matters(const Gap& gap) {
  if (gap.breaks_line) return !is_listed(gap.before, ", ( [ {") && !is_listed(gap.after, ") ] }");
  return is_word_character(gap.before.back()) && is_listed(gap.after, "( [ ::");
}

// A name that is not a variable is a method of the instance.
Owner owner_of_free_name(std::string_view name) {
  const bool is_constant = name.front() >= 'A' && name.front() <= 'Z';
  return is_constant || name.starts_with("@@") || name.starts_with('$') ? Owner::shared
                                                                        : Owner::instance;
}

void visit_call(Node call, Outliner& outliner) {
  const std::string_view method = call.field("method").text();
  if (is_listed(method, "require require_relative load autoload")) outliner.hoist(call);
  if (is_listed(method, "class_variable_set const_set define_method class_eval")) {
    outliner.state().note(Sharing::writes_state);
  }
}

void visit_binary(Node binary, Outliner& outliner) {
  if (binary.field("operator").text() != "<<") return;
  outliner.state().change_inside(outliner.path(binary.field("left")), Change::fills, binary);
}

// A call needs no parentheses: `RATES = load_rates`.
void visit_identifier(Node identifier, Outliner& outliner) {
  if (outliner.in_function()) return;
  const Node parent = outliner.ancestor(1);
  if (is_listed(parent.type(), "program body_statement") || parent.field("right") == identifier) {
    outliner.note_loading_call(identifier);
  }
}

}  // namespace

const OutlineRules& ruby_outline_rules() {
  static const OutlineRules rules{
      .roles = {{Role::comment, "comment"},
                {Role::verbatim,
                 "string subshell regex delimited_symbol heredoc_body bare_string bare_symbol"},
                {Role::statements, "program body_statement block_body then else"},
                {Role::container, "class.name module.name"},
                {Role::function, "method singleton_method block do_block"},
                {Role::call, "call"},
                {Role::name,
                 "identifier constant self super instance_variable class_variable global_variable"},
                {Role::access, "call.receiver.method element_reference.object"},
                {Role::wrapper, "parenthesized_statements unary.operand scope_resolution.name"},
                {Role::declaration, "for.pattern exception_variable"},
                {Role::assignment, "assignment.left.right operator_assignment.left.right"},
                {Role::condition,
                 "if.condition elsif.condition unless.condition if_modifier.condition "
                 "unless_modifier.condition conditional.condition"},
                {Role::binary, "binary"}},
      .visits = {{"call", visit_call},
                 {"binary", visit_binary},
                 {"identifier", visit_identifier},
                 {"yield block_argument",
                  [](Node, Outliner& outliner) { outliner.state().note_given_call(); }},
                 {"subshell",
                  [](Node shell, Outliner& outliner) { outliner.note_process(shell); }}},
      .function_parts = function_parts,
      .is_inline = is_inline,
      .comment_use = comment_use,
      .gap_matters = gap_matters,
      .owner_of_free_name = owner_of_free_name,
      .assignment_binds = Binding::unless_visible,
      .mutating_methods = "concat replace instance_variable_set",
      .caching_tokens = "instance_variable_defined?",
      .process_tokens = "system exec spawn fork popen Open3 PTY Aruba ChildProcess"};
  return rules;
}

}  // namespace testsift
