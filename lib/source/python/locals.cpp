#include "lib/source/python/locals.h"

#include <algorithm>
#include <utility>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/source/python/well_known.h"
#include "lib/source/python/writes.h"

namespace testsift {
namespace {

// The part of `node` that binds names in the function around it.
Node target_of(Node node) {
  const std::string_view type = node.type();
  if (is_listed(type, "assignment augmented_assignment for_statement type_alias_statement")) {
    return node.field("left");
  }
  if (is_listed(type, "named_expression function_definition class_definition")) {
    return node.field("name");
  }
  return is_listed(type, "as_pattern_target delete_statement splat_pattern") ? node : Node();
}

// `case [first, Point(x=left)] as whole` binds first, left and whole.
void add_captures(Node pattern, PythonScope& scope) {
  if (!is_listed(pattern.type(), "case_pattern keyword_pattern as_pattern")) return;
  const std::vector<Node> parts = pattern.named_children();
  if (!parts.empty() && is_listed(parts.back().type(), "dotted_name identifier") &&
      !contains(parts.back().text(), ".")) {
    scope.locals.insert(parts.back().text());
  }
}

// Without their annotations and default values.
std::vector<Node> parameters_of(Node function) {
  std::vector<Node> parameters = function.field("parameters").named_children();
  for (Node& parameter : parameters) {
    if (parameter.type() != "identifier") parameter = parameter.named_child(0);
  }
  return parameters;
}

}  // namespace

std::vector<std::string_view> names_bound_by(Node target) {
  std::vector<std::string_view> names;
  target.walk([&](Node node) {
    if (node.type() == "identifier") names.push_back(node.text());
    return !is_listed(node.type(), "attribute subscript");
  });
  return names;
}

std::string_view name_imported_by(Node item) {
  if (item.type() == "aliased_import") return item.field("alias").text();
  return item.type() == "dotted_name" ? item.named_child(0).text() : item.text();
}

bool is_variable_of(Node expression, Node name) {
  const auto holds_name = [&](Node node) {
    return node && node.start() <= name.start() && name.end() <= node.end();
  };
  const auto binds_name = [&](Node target) { return holds(names_bound_by(target), name.text()); };
  if (expression.type() == "lambda") {
    return holds_name(expression.field("body")) &&
           std::ranges::any_of(parameters_of(expression), binds_name);
  }
  bool is_first = true;
  for (const Node clause : expression.named_children()) {
    if (clause.type() != "for_in_clause") continue;
    // What the first clause iterates over is evaluated outside.
    if (std::exchange(is_first, false) && holds_name(clause.field("right"))) return false;
    if (binds_name(clause.field("left"))) return true;
  }
  return false;
}

std::set<std::string_view> own_names_of(Node module) {
  std::set<std::string_view> names;
  module.walk([&](Node node) {
    const std::string_view type = node.type();
    for (const std::string_view name : names_bound_by(target_of(node))) names.insert(name);
    if (is_listed(type, "import_statement import_from_statement")) {
      const Node source = node.field("module_name");
      for (const Node item : node.named_children()) {
        const std::string_view path = (source ? source : item).text();
        if (item != source && !is_well_known_module(path.substr(0, path.find_first_of(". ")))) {
          names.insert(name_imported_by(item));
        }
      }
    }
    // Only what holds statements of the module is worth entering.
    return is_listed(type,
                     "module block if_statement try_statement expression_statement "
                     "decorated_definition") ||
           type.ends_with("_clause");
  });
  return names;
}

PythonScope scope_of(Node function) {
  PythonScope scope{.is_constructor =
                        is_listed(function.field("name").text(),
                                  "__init__ __new__ __post_init__ __init_subclass__")};
  const auto add = [&](Node target, std::set<std::string_view>& names) {
    for (const std::string_view name : names_bound_by(target)) names.insert(name);
  };
  for (const Node parameter : parameters_of(function)) add(parameter, scope.locals);
  std::set<std::string_view> outer;
  function.field("body").walk([&](Node node) {
    const std::string_view type = node.type();
    const bool is_fresh = type.ends_with("_definition") ||
                          (type == "assignment" && node.field("left").type() == "identifier" &&
                           makes_new_object(node.field("right")));
    add(target_of(node), is_fresh ? scope.fresh : scope.locals);
    add_captures(node, scope);
    if (is_listed(type, "import_statement import_from_statement")) {
      for (const Node item : node.named_children()) {
        if (item != node.field("module_name")) scope.locals.insert(name_imported_by(item));
      }
    } else if (is_listed(type, "global_statement nonlocal_statement")) {
      for (const Node name : node.named_children()) {
        (type == "global_statement" ? scope.globals : outer).insert(name.text());
      }
    }
    return !is_listed(type, "function_definition class_definition lambda string_content");
  });
  std::erase_if(scope.fresh,
                [&](std::string_view name) { return !scope.locals.insert(name).second; });
  std::erase_if(scope.locals, [&](std::string_view name) {
    return scope.globals.contains(name) || outer.contains(name);
  });
  return scope;
}

}  // namespace testsift
