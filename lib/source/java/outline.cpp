#include "lib/base/text.h"
#include "lib/source/outline/lines.h"
#include "lib/source/outline/outliner.h"

namespace testsift {
namespace {

bool is_silent(Node statement) {
  if (statement.type() == "local_variable_declaration") {
    return !statement.field("declarator").field("value");
  }
  return statement.type().ends_with("_declaration");
}

bool is_static(Node member) {
  const Node modifiers = member.named_child(0);
  return modifiers.type() == "modifiers" && contains(modifiers.text(), "static");
}

FunctionParts function_parts(Node node, const Outliner& outliner) {
  const Node name = node.field("name");
  FunctionParts parts{.name = std::string(name ? name.text() : "(lambda)"),
                      .body = node.field("body")};
  const bool has_block = is_listed(parts.body.type(), "block constructor_body");
  set_compiled_lines(parts, has_block ? parts.body.named_children() : std::vector{parts.body},
                     is_silent);
  parts.constructs = node.type().ends_with("constructor_declaration");
  parts.self_is_shared = outliner.ancestor(1).type() == "enum_body_declarations";
  return parts;
}

bool is_inline(Node node, const Outliner& outliner) {
  constexpr std::string_view immediate =
      "forEach forEachOrdered map flatMap filter peek ifPresent removeIf anyMatch assertThrows "
      "assertAll assertDoesNotThrow assertThatThrownBy";
  return node.type() == "lambda_expression" &&
         is_listed(outliner.ancestor(2).field("name").text(), immediate);
}

// The compiler reads Unicode escapes before comments, so one can end a comment.
CommentUse comment_use(Node comment, Outliner&) {
  return contains_any(comment.text(), "\\u @deprecated") ? CommentUse::directive
                                                         : CommentUse::prose;
}

bool marks_fixture(std::string_view annotation) {
  return is_listed(last_name(trim(take_until(annotation, '(').substr(1))),
                   "BeforeAll BeforeClass BeforeSuite BeforeTest BeforeGroups AfterAll AfterClass "
                   "AfterSuite ClassRule Parameters DataProvider Bean PostConstruct");
}

// Methods name fields without `this`, also those that are declared further down.
void visit_members(Node members, Outliner& outliner) {
  for (const Node member : members.named_children()) {
    if (member.type() != "field_declaration") continue;
    const Owner owner = is_static(member) ? Owner::shared : Owner::instance;
    for (const Node part : member.named_children()) {
      if (part.type() == "variable_declarator") {
        outliner.state().add_field(part.field("name").text(), owner);
      }
    }
  }
}

void visit_field(Node field, Outliner& outliner) {
  if (!is_static(field)) outliner.defer_calls(field);
}

// `supplier.get()` runs code, where `map.get(key)` does not.
void visit_call(Node call, Outliner& outliner) {
  if (call.field("name").text() == "get" && !call.field("arguments").named_child(0)) {
    outliner.state().note_given_call();
  }
}

}  // namespace

const OutlineRules& java_outline_rules() {
  static const OutlineRules rules{
      .roles = {{Role::comment, "line_comment block_comment"},
                {Role::verbatim, "string_literal"},
                {Role::statements,
                 "program class_body interface_body enum_body enum_body_declarations block"},
                {Role::container,
                 "class_declaration.name interface_declaration.name enum_declaration.name "
                 "record_declaration.name enum_constant.name"},
                {Role::function,
                 "method_declaration constructor_declaration compact_constructor_declaration "
                 "lambda_expression"},
                {Role::decorator, "annotation marker_annotation"},
                {Role::call, "method_invocation object_creation_expression enum_constant"},
                {Role::scope,
                 "block for_statement enhanced_for_statement catch_clause "
                 "try_with_resources_statement"},
                {Role::name, "identifier this super"},
                {Role::access,
                 "field_access.object.field array_access.array method_invocation.object.name"},
                {Role::wrapper,
                 "parenthesized_expression unary_expression.operand cast_expression.value"},
                {Role::declaration,
                 "variable_declarator.name.value enhanced_for_statement.name.value "
                 "resource.name.value catch_formal_parameter.name instanceof_expression.name.left"},
                {Role::assignment, "assignment_expression.left.right update_expression"},
                {Role::condition, "if_statement.condition ternary_expression.condition"},
                {Role::binary, "binary_expression"}},
      .visits = {{"class_body enum_body_declarations", visit_members},
                 {"field_declaration", visit_field},
                 {"method_invocation", visit_call}},
      .function_parts = function_parts,
      .is_inline = is_inline,
      .comment_use = comment_use,
      .marks_fixture = marks_fixture,
      .mutating_methods = "compute computeIfPresent merge offer poll replace retainAll",
      .process_tokens =
          "ProcessBuilder getRuntime.exec ProcessExecutor DefaultExecutor GradleRunner"};
  return rules;
}

}  // namespace testsift
