#include "lib/source/python/forms.h"

#include "lib/base/text.h"

namespace testsift {

bool is_python_import(Node statement) {
  return is_listed(statement.type(),
                   "import_statement import_from_statement future_import_statement");
}

Form python_form_of(Node statement) {
  const std::string_view type = statement.type() == "decorated_definition"
                                    ? statement.field("definition").type()
                                    : statement.type();
  if (type == "function_definition") return Form::function;
  if (type == "class_definition") return Form::type;
  if (type == "if_statement") return Form::choice;
  if (is_python_import(statement)) return Form::import;
  return is_listed(type,
                   "for_statement while_statement try_statement with_statement match_statement "
                   "case_clause")
             ? Form::compound
             : Form::simple;
}

bool only_binds(Node statement) {
  if (statement.type() == "expression_statement") {
    return is_listed(statement.named_child(0).type(), "assignment") ||
           is_silent_in_python(statement);
  }
  const Form form = python_form_of(statement);
  return (form != Form::simple && form != Form::compound) ||
         is_listed(statement.type(), "pass_statement try_statement type_alias_statement");
}

bool runs_code(Node text) {
  bool found = false;
  text.walk([&](Node node) { return !(found |= node.type() == "interpolation"); });
  return found;
}

bool is_python_docstring(Node statement) {
  if (statement.type() != "expression_statement") return false;
  Node value = statement.named_child(0);
  while (value.type() == "parenthesized_expression") value = value.named_child(0);
  return is_listed(value.type(), "string concatenated_string");
}

bool is_silent_in_python(Node statement) {
  if (statement.type() != "expression_statement") {
    return is_listed(statement.type(), "pass_statement global_statement nonlocal_statement");
  }
  const Node value = statement.named_child(0);
  return is_python_docstring(statement) ||
         is_listed(value.type(), "ellipsis none true false integer float") ||
         (value.type() == "assignment" && !value.field("right"));
}

}  // namespace testsift
