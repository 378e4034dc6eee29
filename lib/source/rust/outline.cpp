#include <algorithm>

#include "lib/base/text.h"
#include "lib/source/outline/lines.h"
#include "lib/source/outline/outliner.h"

namespace testsift {
namespace {

bool is_silent(Node statement) {
  if (statement.type() == "let_declaration") return !statement.field("value");
  return statement.type().ends_with("_item") ||
         is_listed(statement.type(), "use_declaration macro_definition empty_statement");
}

std::string_view modifiers_of(Node function) {
  for (const Node child : function.named_children()) {
    if (child.type() == "function_modifiers") return child.text();
  }
  return {};
}

FunctionParts function_parts(Node node, const Outliner&) {
  if (node.type() != "function_item") return {};
  FunctionParts parts{.name = std::string(node.field("name").text()), .body = node.field("body")};
  const std::vector<Node> statements = parts.body.named_children();
  set_compiled_lines(parts, statements, is_silent);
  // An attribute may compile the first statement out.
  const bool has_attribute = !statements.empty() && statements.front().type() == "attribute_item";
  if (has_attribute || contains(modifiers_of(node), "async")) parts.entry = {};
  return parts;
}

// A closure can write only to what it borrows or owns, which its parent's types would show.
bool is_inline(Node, const Outliner&) {
  return true;
}

bool is_doc_line(std::string_view line) {
  return line.starts_with("///") || line.starts_with("//!");
}

// Markdown takes fenced lines as code, and those indented by four spaces after a blank line.
bool shows_code(std::string_view documentation) {
  bool after_blank = true;
  for (std::string_view line : split_lines(documentation)) {
    const std::string_view marked = trim(line);
    if (is_doc_line(marked) || marked.starts_with("/*")) {
      line = marked.substr(std::min<size_t>(3, marked.size()));
    } else if (marked.starts_with('*')) {
      line = marked.substr(1);
    }
    if (contains_any(line, "``` ~~~")) return true;
    if (after_blank && (line.starts_with("    ") || contains(line.substr(0, 2), "\t")) &&
        !trim(line).empty()) {
      return true;
    }
    after_blank = trim(line).empty();
  }
  return false;
}

// An item's doc comments are one text, even with attributes and other comments among them.
uint32_t end_of_documentation(Node comment) {
  if (comment.type() == "block_comment") return comment.end();
  std::string_view rest = comment.source().substr(comment.start());
  for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
    const std::string_view line = trim(take_until(ahead, '\n'));
    if (!line.empty() && !line.starts_with("//") && !line.starts_with('#')) break;
  }
  return comment.source().size() - rest.size();
}

CommentUse comment_use(Node comment, Outliner& outliner) {
  if (!comment.field("doc")) return CommentUse::prose;
  const uint32_t end = end_of_documentation(comment);
  const bool has_code = shows_code(comment.source().substr(comment.start(), end - comment.start()));
  if (has_code) outliner.note_tests();
  const CommentUse use = has_code ? CommentUse::directive : CommentUse::prose;
  outliner.set_comment_use(use, end);
  return use;
}

bool marks_fixture(std::string_view attribute) {
  return is_listed(attribute, "#[ctor] #[ctor::ctor] #[once]");
}

// Statics are the only names in capitals that can be written to.
Owner owner_of_free_name(std::string_view name) {
  const bool has_lower_case =
      std::ranges::any_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return has_lower_case || name == "_" ? Owner::local : Owner::shared;
}

// Some derive macros turn doc comments into help texts, messages and schemas.
void visit_file(Node file, Outliner& outliner) {
  constexpr std::string_view readers =
      "clap:: structopt argh:: bpaf displaydoc JsonSchema ToSchema EnumMessage";
  if (!contains_any(file.source(), readers)) return;
  outliner.set_comment_use(CommentUse::directive, UINT32_MAX);
  if (contains(file.source(), "```")) outliner.note_tests();
}

// The compiler may run a `const fn`, and coverage does not see that.
void visit_function(Node function, Outliner& outliner) {
  if (contains(modifiers_of(function), "const")) outliner.hoist(function.field("body"));
}

void visit_attribute(Node attribute, Outliner& outliner) {
  const std::string_view text = attribute.text();
  const std::string_view name = attribute.named_child(0).text();
  const bool marks_test = contains_any(last_name(name), "test bench quickcheck") ||
                          (name.starts_with("cfg") && contains(text, "test"));
  if (marks_test || (name == "doc" && contains_any(text, "``` include_str"))) outliner.note_tests();
}

void visit_macro(Node invocation, Outliner& outliner) {
  const std::string_view name = last_name(invocation.field("macro").text());
  if (name.starts_with("include") || is_listed(name, "compile_error submit")) {
    outliner.hoist(invocation);
  }
  // The grammar leaves a macro's arguments as tokens.
  if (contains_any(invocation.text(), "#[test] ::test]")) outliner.note_tests();
  if (contains(invocation.text(), "CARGO_BIN_EXE")) outliner.note_process(invocation);
}

void visit_reference(Node reference, Outliner& outliner) {
  if (reference.named_child(0).type() != "mutable_specifier") return;
  outliner.state().change_inside(outliner.path(reference), Change::alters, reference);
}

}  // namespace

const OutlineRules& rust_outline_rules() {
  static const OutlineRules rules{
      .roles =
          {{Role::comment, "line_comment block_comment"},
           {Role::verbatim, "string_literal raw_string_literal token_tree token_tree_pattern"},
           {Role::statements, "source_file declaration_list"},
           {Role::container, "impl_item.type trait_item.name mod_item.name"},
           {Role::function, "function_item closure_expression async_block"},
           {Role::decorator, "attribute_item"},
           {Role::hoisted,
            "impl_item macro_definition static_item mod_item foreign_mod_item function_item "
            "use_declaration extern_crate_declaration inner_attribute_item const_block"},
           {Role::call, "call_expression macro_invocation"},
           {Role::scope, "block"},
           {Role::name, "identifier self"},
           {Role::access, "field_expression.value.field index_expression call_expression.function"},
           {Role::wrapper,
            "parenthesized_expression unary_expression reference_expression.value "
            "try_expression await_expression scoped_identifier.name generic_function.function"},
           {Role::declaration, "let_declaration.pattern.value"},
           {Role::assignment,
            "assignment_expression.left.right compound_assignment_expr.left.right"},
           {Role::condition, "if_expression.condition let_condition.value match_expression.value"},
           {Role::binary, "binary_expression"}},
      .visits = {{"source_file", visit_file},
                 {"function_item", visit_function},
                 {"attribute", visit_attribute},
                 {"macro_invocation", visit_macro},
                 {"reference_expression", visit_reference},
                 {"static_item",
                  [](Node, Outliner& outliner) { outliner.state().note(Sharing::writes_state); }}},
      .function_parts = function_parts,
      .is_inline = is_inline,
      .comment_use = comment_use,
      .marks_fixture = marks_fixture,
      .owner_of_free_name = owner_of_free_name,
      .mutating_methods =
          "lock try_lock write borrow_mut get_mut with try_with with_borrow_mut replace take "
          "fetch_sub fetch_or compare_exchange",
      .caching_tokens =
          "OnceLock OnceCell LazyLock LazyCell get_or_init get_or_try_init call_once lazy_static "
          "thread_local",
      .process_tokens =
          "process.Command Command.new Command.cargo_bin assert_cmd cargo_bin duct xshell escargot "
          "trybuild trycmd snapbox rexpect libc.fork"};
  return rules;
}

}  // namespace testsift
