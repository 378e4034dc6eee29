#include "lib/base/text.h"
#include "lib/source/outline/lines.h"
#include "lib/source/outline/outliner.h"

namespace testsift {
namespace {

bool is_silent(Node statement) {
  return statement.type() == "empty_statement";
}

std::string receiver_type(Node method) {
  std::string_view type = method.field("receiver").named_child(0).field("type").text();
  if (type.starts_with('*')) type.remove_prefix(1);
  return std::string(take_until(type, '['));
}

bool is_called_at_once(const Outliner& outliner) {
  return outliner.ancestor(1).type() == "call_expression";
}

FunctionParts function_parts(Node node, const Outliner& outliner) {
  FunctionParts parts{.name = std::string(node.field("name").text()), .body = node.field("body")};
  set_compiled_lines(parts, parts.body.named_child(0).named_children(), is_silent);
  if (parts.name == "init" && node.type() == "function_declaration") {
    parts.sharing = Sharing::initialiser;
  } else if (is_listed(parts.name, "TestMain SetupSuite TearDownSuite")) {
    parts.sharing = Sharing::fixture;
  }
  if (node.type() == "method_declaration") parts.name = receiver_type(node) + "." + parts.name;
  if (node.type() == "func_literal") {
    const Node variable = outliner.ancestor(2).field("name");
    parts.name = variable ? variable.text() : "(anonymous)";
    if (is_called_at_once(outliner)) parts.sharing = Sharing::initialiser;
  }
  return parts;
}

bool is_inline(Node, const Outliner& outliner) {
  constexpr std::string_view immediate =
      "Run Go Cleanup Slice SliceStable SortFunc Search Walk WalkDir Inspect Range ForEach Map";
  return is_called_at_once(outliner) ||
         (outliner.ancestor(1).type() == "argument_list" &&
          is_listed(outliner.path(outliner.ancestor(2)).last, immediate));
}

CommentUse comment_use(Node comment, Outliner&) {
  const std::string_view text = comment.text();
  const std::string_view first_word = text.substr(0, text.find(' '));
  const bool directs = text.starts_with("//go:") ||
                       is_listed(first_word, "//export //extern //line /*line") ||
                       trim(text.substr(2)).starts_with("+build");
  return directs ? CommentUse::directive : CommentUse::prose;
}

// Go ends a statement at a line break after these tokens, even where that is an error.
bool gap_matters(const Gap& gap) {
  return gap.breaks_line && (is_word_character(gap.before.back()) ||
                             contains(")]}\"'`", gap.before.substr(gap.before.size() - 1)) ||
                             is_listed(gap.before, "++ --"));
}

// The comments above `import "C"` are C.
void visit_file(Node file, Outliner& outliner) {
  file.walk([&](Node node) {
    if (node.type() == "import_spec" && node.field("path").text() == "\"C\"") {
      outliner.set_comment_use(CommentUse::directive, node.start());
    }
    return node == file || node.type().starts_with("import_");
  });
}

// An example's comments hold the output that it must print.
void visit_function(Node function, Outliner& outliner) {
  if (function.field("name").text().starts_with("Example")) {
    outliner.set_comment_use(CommentUse::code, function.end());
  }
  if (function.field("result").type() == "parameter_list") {
    outliner.state().declare(function.field("result"));
  }
  if (const Node receiver = function.field("receiver").named_child(0).field("name")) {
    outliner.state().declare(receiver.text(), Owner::instance);
  }
  outliner.state().declare("_", Owner::local);
}

void visit_variables(Node specification, Outliner& outliner) {
  for (const Node child : specification.named_children()) {
    if (child.type() == "identifier") outliner.state().declare(child, specification.field("value"));
  }
}

// `rate, found := s.rates[code]` asks whether it is there.
void visit_look_up(Node statement, Outliner& outliner) {
  const Node value = statement.field("right").named_child(0);
  if (value.type() == "index_expression" && statement.field("left").named_child(1)) {
    outliner.state().test(value);
  }
}

void visit_call(Node call, Outliner& outliner) {
  const Node function = call.field("function");
  if (function.field("field").text() != "Do") return;
  if (names_caching_wrapper(function.text()) ||
      call.field("arguments").named_child(0).type() == "func_literal") {
    outliner.state().note(Sharing::cached);
  }
}

// Whoever gets an address may write through it.
void visit_unary(Node unary, Outliner& outliner) {
  if (!unary.text().starts_with('&')) return;
  outliner.state().change_inside(outliner.path(unary), Change::alters, unary);
}

}  // namespace

const OutlineRules& go_outline_rules() {
  static const OutlineRules rules{
      .roles = {{Role::comment, "comment"},
                {Role::verbatim, "interpreted_string_literal raw_string_literal"},
                {Role::statements, "source_file var_spec_list"},
                {Role::function, "function_declaration method_declaration func_literal"},
                {Role::call, "call_expression"},
                {Role::scope,
                 "block if_statement for_statement expression_switch_statement "
                 "type_switch_statement expression_case type_case communication_case default_case"},
                {Role::name, "identifier"},
                {Role::access,
                 "selector_expression.operand.field index_expression.operand "
                 "call_expression.function"},
                {Role::wrapper,
                 "parenthesized_expression unary_expression.operand expression_list "
                 "type_assertion_expression.operand slice_expression.operand"},
                {Role::declaration,
                 "short_var_declaration.left.right range_clause.left.right "
                 "receive_statement.left type_switch_statement.alias.value"},
                {Role::assignment, "assignment_statement.left.right inc_statement dec_statement"},
                {Role::condition, "if_statement.condition"},
                {Role::binary, "binary_expression"}},
      .visits = {{"source_file", visit_file},
                 {"function_declaration method_declaration func_literal", visit_function},
                 {"var_spec", visit_variables},
                 {"short_var_declaration assignment_statement", visit_look_up},
                 {"call_expression", visit_call},
                 {"unary_expression", visit_unary}},
      .function_parts = function_parts,
      .is_inline = is_inline,
      .comment_use = comment_use,
      .gap_matters = gap_matters,
      .mutating_functions = "delete clear copy",
      .caching_tokens = "OnceFunc OnceValue OnceValues",
      .process_tokens =
          "os/exec execabs exec.Command exec.CommandContext StartProcess ForkExec "
          "syscall.Exec testscript gexec icmd"};
  return rules;
}

}  // namespace testsift
