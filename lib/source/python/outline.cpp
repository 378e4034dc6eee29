#include <algorithm>

#include "lib/base/text.h"
#include "lib/source/outline/lines.h"
#include "lib/source/outline/outliner.h"
#include "lib/source/python/forms.h"

namespace testsift {
namespace {

// Every call runs the heading of a first `if`, `for` or `with`, whatever it does with the block.
void narrow_entry_to_heading(FunctionParts& parts, std::span<const Node> statements) {
  const auto first = std::ranges::find_if_not(statements, is_silent_in_python);
  if (parts.entry.first == 0 ||
      !is_listed(first->type(), "if_statement for_statement with_statement")) {
    return;
  }
  const Node block = first->field(first->type() == "if_statement" ? "consequence" : "body");
  parts.entry.last = std::max(parts.entry.first, block.lines().first - 1);
}

FunctionParts function_parts(Node node, const Outliner&) {
  constexpr std::string_view fixtures =
      "setUpClass setUpModule setUpTestData setup_class setup_module setup_package tearDownClass "
      "tearDownModule teardown_class teardown_module";
  if (node.type() == "lambda") return {};
  FunctionParts parts{.name = std::string(node.field("name").text()), .body = node.field("body")};
  std::vector<Node> statements = parts.body.named_children();
  if (!statements.empty() && is_python_docstring(statements.front()))
    statements.erase(statements.begin());
  if (!statements.empty()) {
    set_own_lines(parts, statements, statements.back().lines().last, is_silent_in_python);
    narrow_entry_to_heading(parts, statements);
  }
  if (node.text().starts_with("async")) parts.entry = {};
  if (is_listed(parts.name, fixtures) || parts.name.starts_with("pytest_")) {
    parts.sharing = Sharing::fixture;
  }
  parts.constructs = is_listed(parts.name, "__init__ __post_init__");
  return parts;
}

CommentUse comment_use(Node comment, Outliner& outliner) {
  const std::string_view text = comment.text();
  const std::string_view words = trim(text.substr(1));
  if (words == "/// script") {  // Inline metadata, which runs to a closing `# ///`.
    const size_t end = comment.source().find("# ///\n", comment.end());
    outliner.set_comment_use(CommentUse::directive, std::min(end, comment.source().size()));
    return CommentUse::directive;
  }
  const bool directs = (comment.start() == 0 && text.starts_with("#!")) ||
                       (comment.lines().first <= 2 && contains_any(text, "coding: coding=")) ||
                       contains(text, "# type:") ||
                       is_listed(words.substr(0, words.find(':') + 1),
                                 "type: pragma: cython: distutils: mypy: pyright:");
  return directs ? CommentUse::directive : CommentUse::prose;
}

bool gap_matters(const Gap& gap) {
  return gap.breaks_line && !gap.in_brackets;
}

bool marks_fixture(std::string_view decorator) {
  const std::string_view name = take_until(decorator, '(');
  return contains(name, "fixture") && contains_any(decorator, "scope **") &&
         !contains_any(decorator, R"(scope="function" scope='function')");
}

// The grammar lets a line be indented unlike its neighbours, which Python refuses.
void check_aligned(Node node, std::optional<std::string_view> expected, Outliner& outliner) {
  const std::optional<std::string_view> found = indentation_of(node);
  if (found && found != expected) outliner.reject();
}

void visit_block(Node block, Outliner& outliner) {
  const std::vector<Node> statements = block.named_children();
  const Node owner = outliner.ancestor(1);
  if (statements.empty()) {
    if (owner) outliner.reject();
    return;
  }
  const auto expected = owner ? indentation_of(statements.front()) : "";
  for (const Node statement : statements) check_aligned(statement, expected, outliner);

  if (!outliner.in_nested_function() && is_python_docstring(statements.front())) {
    if (owner.type() == "function_definition") outliner.hoist(statements.front());
    if (contains(statements.front().text(), ">>>")) outliner.note_tests();
  }
  if (owner.type() != "class_definition") return;
  // `self.items.append(x)` changes the class's list, if that is where `items` is set.
  for (const Node statement : statements) {
    const Node assignment = statement.named_child(0);
    const Node value = assignment.type() == "assignment" ? assignment.field("right") : Node();
    const std::string_view maker = outliner.path(value).last;
    if (is_listed(value.type(), "list dictionary set call") &&
        !is_listed(maker, "field Field ib")) {
      outliner.state().add_field(assignment.field("left").text(), Owner::shared);
    }
  }
}

void visit_clause(Node clause, Outliner& outliner) {
  check_aligned(clause, indentation_of(outliner.ancestor(1)), outliner);
  if (clause.type() != "except_clause" ||
      !contains_any(clause.field("value").text(), "KeyError AttributeError LookupError")) {
    return;
  }
  // `try: return self._rates[code]` asks whether it is there.
  outliner.ancestor(1).field("body").named_child(0).walk([&](Node node) {
    if (node.type() != "attribute") return node.type() != "block";
    outliner.state().test(node);
    return false;
  });
}

void visit_decorated(Node definition, Outliner& outliner) {
  for (const Node part : definition.named_children()) {
    check_aligned(part, indentation_of(definition), outliner);
  }
}

// A class is shared, and so is a default value from one call to the next.
void visit_parameters(Node parameters, Outliner& outliner) {
  for (const Node parameter : parameters.named_children()) {
    const Node value = parameter.field("value");
    if (is_listed(value.type(), "list dictionary set call identifier attribute")) {
      outliner.state().declare(parameter.field("name").text(), Owner::shared);
    } else if (is_listed(parameter.text(), "cls klass mcs mcls metacls")) {
      outliner.state().declare(parameter.text(), Owner::shared);
    }
  }
}

void visit_call(Node call, Outliner& outliner) {
  const Node function = call.field("function");
  const std::string_view name = last_name(function.text());
  if (is_listed(name, "import_module __import__ importorskip")) outliner.hoist(call);
  if (function.text() == "system") outliner.note_process(call);
  if (!is_listed(name, "getattr hasattr setattr __setattr__")) return;
  if (function.text() == "monkeypatch.setattr") return;  // pytest undoes it after the test.
  const Node arguments = call.field("arguments");
  AccessPath attribute = outliner.path(arguments.named_child(0));
  if (attribute.steps == 0) {
    const Node key = arguments.named_child(1);
    attribute.member = (key.type() == "string" ? key.named_child(1) : key).text();
  }
  if (contains(name, "set")) {
    outliner.state().change_inside(attribute, Change::fills, call);
  } else if (name == "hasattr" || arguments.named_child(2)) {
    outliner.state().test(attribute);
  }
}

void visit_bases(Node arguments, Outliner& outliner) {
  // A base class or metaclass may run code for each class that is defined.
  if (!outliner.in_function() && outliner.ancestor(1).type() == "class_definition") {
    outliner.note_loading_call(arguments);
  }
}

// The grammar reads `type(self).count = 1` as a type alias.
void visit_alias(Node alias, Outliner& outliner) {
  if (alias.field("left").text().starts_with('(')) outliner.state().note(Sharing::writes_state);
}

void visit_import_alias(Node import, Outliner& outliner) {
  outliner.note_alias(import.field("alias").text(), last_name(import.field("name").text()));
  if (names_caching_wrapper(last_name(import.field("name").text()))) {
    outliner.note_caching_alias(import.field("alias").text());
  }
}

void visit_yield(Node, Outliner& outliner) {
  if (!outliner.in_nested_function()) outliner.note_yield();
}

void visit_generator(Node, Outliner& outliner) {
  if (outliner.ancestor(1).type() != "call") outliner.note_late_work();
}

}  // namespace

const OutlineRules& python_outline_rules() {
  static const OutlineRules rules{
      .roles = {{Role::comment, "comment"},
                {Role::verbatim, "string"},
                {Role::statements, "module block"},
                {Role::container, "class_definition.name"},
                {Role::function, "function_definition lambda"},
                {Role::decorator, "decorator"},
                {Role::hoisted, "import_statement import_from_statement future_import_statement"},
                {Role::call, "call decorator"},
                {Role::name, "identifier"},
                {Role::access, "attribute.object.attribute subscript.value call.function"},
                {Role::wrapper,
                 "parenthesized_expression not_operator.argument named_expression.value await"},
                {Role::declaration,
                 "for_statement.left.right for_in_clause.left.right as_pattern.alias "
                 "named_expression.name.value"},
                {Role::assignment,
                 "assignment.left.right augmented_assignment.left.right delete_statement"},
                {Role::condition, "if_statement.condition elif_clause.condition"},
                {Role::binary, "boolean_operator comparison_operator"}},
      .visits = {{"module block", visit_block},
                 {"elif_clause else_clause except_clause finally_clause", visit_clause},
                 {"decorated_definition", visit_decorated},
                 {"parameters", visit_parameters},
                 {"call", visit_call},
                 {"argument_list", visit_bases},
                 {"type_alias_statement", visit_alias},
                 {"aliased_import", visit_import_alias},
                 {"yield", visit_yield},
                 {"generator_expression", visit_generator},
                 {"global_statement",
                  [](Node, Outliner& outliner) { outliner.state().note(Sharing::writes_state); }},
                 {"nonlocal_statement",
                  [](Node, Outliner& outliner) { outliner.state().note_write_to_closure(); }},
                 {"print_statement exec_statement",
                  [](Node, Outliner& outliner) { outliner.reject(); }}},
      .function_parts = function_parts,
      .comment_use = comment_use,
      .gap_matters = gap_matters,
      .marks_fixture = marks_fixture,
      .assignment_binds = Binding::in_each_function,
      .mutating_functions = "delattr next heappush heappop insort",
      .process_tokens =
          "subprocess multiprocessing ProcessPoolExecutor create_subprocess_exec "
          "create_subprocess_shell subprocess_exec subprocess_shell run_process open_process "
          "pexpect plumbum joblib import.sh from.sh pty.spawn os.system popen Popen os.fork "
          "import.fork forkpty posix_spawn posix_spawnp execl execle execlp execlpe execv execve "
          "execvp execvpe spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe "
          "pytester testdir script_runner",
      .test_tokens = "__test__"};
  return rules;
}

}  // namespace testsift
