#include <algorithm>

#include "lib/base/text.h"
#include "lib/source/outline/lines.h"
#include "lib/source/outline/outliner.h"

namespace testsift {
namespace {

bool is_silent(Node statement) {
  if (is_listed(statement.type(), "lexical_declaration variable_declaration")) {
    return !statement.named_child(0).field("value");
  }
  return is_listed(statement.type(),
                   "function_declaration generator_function_declaration function_signature "
                   "class_declaration interface_declaration type_alias_declaration "
                   "ambient_declaration empty_statement") ||
         (statement.type() == "expression_statement" &&
          statement.named_child(0).type() == "string");
}

// The call to which the node being visited is an argument.
Node receiving_call(const Outliner& outliner) {
  return outliner.ancestor(1).type() == "arguments" ? outliner.ancestor(2) : Node();
}

// `(function () {})()`, `(() => {}).call(this)` and `!function () {}()`.
bool is_called_at_once(const Outliner& outliner) {
  size_t level = 1;
  if (outliner.ancestor(level).type() == "parenthesized_expression") ++level;
  if (is_listed(outliner.ancestor(level).field("property").text(), "call apply")) ++level;
  return outliner.ancestor(level).type() == "call_expression";
}

// A function that only wraps a module or a group of tests runs when the file loads.
bool is_wrapper(const Outliner& outliner) {
  const Node call = receiving_call(outliner);
  const AccessPath callee = outliner.path(call);
  return is_called_at_once(outliner) ||
         call.field("function").type() == "parenthesized_expression" ||
         is_listed(callee.root, "describe fdescribe xdescribe context suite define") ||
         callee.member == "describe";
}

bool has_modifier(Node member, std::string_view keyword) {
  bool found = false;
  member.walk([&](Node node) {
    found |= node.type() == keyword;
    return node == member;
  });
  return found;
}

std::string name_of_function(Node node, const Outliner& outliner) {
  if (const Node name = node.field("name")) return std::string(name.text());
  const Node call = receiving_call(outliner);
  const Node holder = outliner.ancestor(call ? 3 : 1);
  for (const std::string_view field : {"name", "key", "left", "property"}) {
    const Node name = holder.type() == "member_expression" ? Node() : holder.field(field);
    if (name) return std::string(name.text());
  }
  const std::string_view callee = outliner.path(call).last;
  return callee.empty() ? "(anonymous)" : "(callback of " + std::string(callee) + ")";
}

FunctionParts function_parts(Node node, const Outliner& outliner) {
  if (is_wrapper(outliner)) return {};
  FunctionParts parts{.name = name_of_function(node, outliner), .body = node.field("body")};
  if (parts.body.type() == "statement_block") {
    set_own_lines(parts, parts.body.named_children(), parts.body.lines().last - 1, is_silent);
  }
  if (has_modifier(node, "async") || has_modifier(node, "*")) parts.entry = {};
  const std::string_view hook = outliner.path(receiving_call(outliner)).last;
  if (is_listed(hook, "beforeAll afterAll before after suiteSetup suiteTeardown")) {
    parts.sharing = Sharing::fixture;
  }
  const Node parent = outliner.ancestor(1);
  parts.constructs = parts.name == "constructor";
  parts.self_is_shared =
      is_listed(parent.type(), "object pair") || has_modifier(node, "static") ||
      (parent.type().ends_with("field_definition") && has_modifier(parent, "static"));
  return parts;
}

bool is_inline(Node, const Outliner& outliner) {
  constexpr std::string_view immediate =
      "forEach map flatMap filter reduce reduceRight some every find findIndex findLast sort "
      "replace replaceAll from then catch finally";
  const Node call = receiving_call(outliner);
  return is_listed(outliner.path(call).last, immediate) ||
         call.field("constructor").text() == "Promise";
}

CommentUse comment_use(Node comment, Outliner& outliner) {
  constexpr std::string_view directives =
      "@ts- <reference <amd- @jsx @flow @noflow @jest- @vitest- @vite- @deno- @bun @ngInject "
      "@internal @preserve __PURE__ __NO_SIDE_EFFECTS__ __INLINE__ sourceMappingURL= sourceURL= "
      "webpackChunk webpackMode webpackIgnore webpackInclude webpackExclude webpackExports "
      "webpackPre turbopackIgnore node:coverage";
  const std::string_view text = comment.text();
  // JSDoc is then the file's types.
  if (contains(text, "@ts-check")) outliner.set_comment_use(CommentUse::directive, UINT32_MAX);
  std::string_view words = trim(text.substr(2));
  const bool steers_coverage =
      is_listed(take_until(words, ' '), "istanbul c8 v8") && words.starts_with("ignore");
  return contains_any(text, directives) || steers_coverage || text.starts_with("/*:")
             ? CommentUse::directive
             : CommentUse::prose;
}

// Where the language allows no line break, or ends a statement at one.
bool gap_matters(const Gap& gap) {
  return gap.breaks_line &&
         (is_listed(gap.before,
                    "return throw yield break continue async using type declare abstract") ||
          is_listed(gap.after, "=> ++ -- ! as satisfies"));
}

void visit_call(Node call, Outliner& outliner) {
  const Node function = call.field("function");
  const std::string_view callee = function.text();
  const std::string_view owner = function.field("object").text();
  // Runners move mocks above the imports, and all of these are edges of the import graph.
  if (is_listed(callee, "require import require.resolve") ||
      (is_listed(owner, "jest vi mock") &&
       contains_any(last_name(callee), "mock Mock Actual hoisted module"))) {
    outliner.hoist(call);
  }
}

void visit_unary(Node unary, Outliner& outliner) {
  if (!unary.text().starts_with("delete")) return;
  outliner.state().change_inside(outliner.path(unary), Change::alters, unary);
}

void visit_import_specifier(Node specifier, Outliner& outliner) {
  if (const Node alias = specifier.field("alias")) {
    outliner.note_alias(alias.text(), specifier.field("name").text());
  }
}

void visit_loop(Node loop, Outliner& outliner) {
  if (loop.field("kind")) outliner.state().declare(loop.field("left"), loop.field("right"));
}

void visit_field(Node field, Outliner& outliner) {
  if (!has_modifier(field, "static")) outliner.defer_calls(field.field("value"));
}

}  // namespace

const OutlineRules& javascript_outline_rules() {
  static const OutlineRules rules{
      .roles = {{Role::comment, "comment"},
                {Role::verbatim, "string template_string template_literal_type regex jsx_element"},
                {Role::statements, "program statement_block class_body"},
                {Role::container,
                 "class_declaration.name abstract_class_declaration.name class.name "
                 "internal_module.name"},
                {Role::function,
                 "function_declaration generator_function_declaration function_expression "
                 "generator_function arrow_function method_definition"},
                {Role::decorator, "decorator"},
                {Role::call,
                 "call_expression new_expression decorator jsx_opening_element "
                 "jsx_self_closing_element"},
                {Role::scope, "statement_block for_statement for_in_statement catch_clause"},
                {Role::name, "identifier shorthand_property_identifier_pattern this super"},
                {Role::access,
                 "member_expression.object.property subscript_expression.object "
                 "call_expression.function"},
                {Role::wrapper,
                 "parenthesized_expression unary_expression.argument await_expression "
                 "non_null_expression as_expression satisfies_expression"},
                {Role::declaration, "variable_declarator.name.value catch_clause.parameter"},
                {Role::assignment,
                 "assignment_expression.left.right augmented_assignment_expression.left.right "
                 "update_expression.argument"},
                {Role::condition, "if_statement.condition ternary_expression.condition"},
                {Role::binary, "binary_expression"}},
      .visits = {{"call_expression", visit_call},
                 {"unary_expression", visit_unary},
                 {"for_in_statement", visit_loop},
                 {"import_specifier", visit_import_specifier},
                 {"field_definition public_field_definition", visit_field}},
      .function_parts = function_parts,
      .is_inline = is_inline,
      .comment_use = comment_use,
      .gap_matters = gap_matters,
      .mutating_functions = "assign defineProperty defineProperties setPrototypeOf",
      .process_tokens =
          "child_process node:child_process worker_threads node:worker_threads from.cluster "
          "require.cluster node:cluster new.Worker execa cross-spawn nano-spawn tinyexec shelljs "
          "node-pty from.zx Deno.Command Deno.run Bun.spawn Bun.spawnSync spawnSync execSync "
          "execFile execFileSync",
      .test_tokens = "meta.vitest"};
  return rules;
}

}  // namespace testsift
