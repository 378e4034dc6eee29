#include "lib/source/python/statements.h"

#include <fmt/format.h>

#include <ranges>

#include "lib/base/text.h"
#include "lib/source/outline/words.h"
#include "lib/source/python/forms.h"
#include "lib/source/python/locals.h"
#include "lib/source/python/mentions.h"
#include "lib/source/python/well_known.h"
#include "lib/source/python/writes.h"
#include "lib/source/statements/reader.h"

namespace testsift {
namespace {

// Beside calls and operators, what may raise though every name in it is bound.
constexpr std::string_view operations =
    "attribute subscript interpolation for_in_clause list_splat dictionary_splat pattern_list "
    "tuple_pattern list_pattern";

constexpr std::string_view expression_scopes =
    "lambda list_comprehension set_comprehension dictionary_comprehension generator_expression";

class PythonReader : public StatementReader {
 public:
  using StatementReader::StatementReader;

 private:
  void enter(Node node) override {
    const Node parent = ancestor(1);
    const std::string_view type = node.type();
    if (!ts_node_is_named(node.raw())) return enter_token(node);
    if (type == "block" || !parent) return enter_block(node);
    if (is_listed(parent.type(), "block module")) return enter_statement(node);
    if (is_python_import(parent)) return enter_import_item(node);
    if (is_annotation(node)) set_part(parts_of_notes());
    if (type == "identifier") return read_identifier(node);
    if (type == "string_content") return read_text(node.text());
    if (type == "yield") read_yield();
    if (is_listed(type, "list_splat dictionary_splat")) mention("**", Way::variable, Use::whole);
    if (type == "lambda") ++lambda_depth_;
    if (is_listed(type, expression_scopes)) expression_scopes_.push_back(node);
    if (type == "call" && parent.type() == "expression_statement" && !scopes_.empty()) {
      read_command(node.field("function"));
    }
    if (type == "call") read_reflection(node);
    if (is_loading() && part() == Part::code) read_loading_code(node);
  }

  void leave(Node node) override {
    if (node.type() == "lambda" && ts_node_is_named(node.raw())) --lambda_depth_;
    if (node.type() == "block" && ancestor(1).type() == "function_definition") scopes_.pop_back();
    if (node == import_) import_ = {};
    if (!expression_scopes_.empty() && node == expression_scopes_.back()) {
      expression_scopes_.pop_back();
    }
  }

  [[nodiscard]] bool is_loading() const { return scopes_.empty() && lambda_depth_ == 0; }

  // A function's own notes are apart from its code, and those of its variables are never run.
  Part parts_of_notes() {
    if (part() != Part::code) return part();
    if (scopes_.empty()) return Part::notes;
    const bool is_of_variable = statement().form == Form::simple &&
                                statement(std::min<size_t>(2, depth() - 1)).form != Form::type;
    return is_of_variable ? Part::neither : Part::code;
  }

  [[nodiscard]] bool is_annotation(Node node) const {
    return node.type() == "type" && ancestor(1).type() != "type_alias_statement";
  }

  void enter_token(Node token) {
    // Like a decorator, it changes what a call gives without running the body.
    if (token.type() == "async" && is_loading()) mention("async", Way::variable, Use::called);
    if (import_ && is_listed(token.type(), ", ( )")) set_part(Part::neither);
    const bool starts_annotation =
        token.type() == "->" ||
        (token.type() == ":" && ancestor(1).field("type") && ancestor(1).type() != "lambda");
    if (starts_annotation) set_part(parts_of_notes());
  }

  // A parameter with an annotation equals one without.
  [[nodiscard]] bool shapes_hash(Node node) const override {
    return !is_listed(node.type(), "typed_parameter default_parameter typed_default_parameter");
  }

  void enter_block(Node block) {
    open(Form::block);
    if (ancestor(1).type() == "function_definition") scopes_.push_back(scope_of(ancestor(1)));
    if (!ancestor(1)) own_names_ = own_names_of(block);
    docstring_ = block.named_child(0);
  }

  void enter_statement(Node node) {
    if (is_python_docstring(node) && !runs_code(node)) return read_docstring(node);
    open(python_form_of(node));
    if (is_silent_in_python(node)) statement().traits |= Trait::silent;
    if (scopes_.empty() && !only_binds(node)) statement().traits |= Trait::acts;
    if (node.type() == "future_import_statement") statement().traits |= Trait::acts;
    if (statement().form == Form::import) import_ = node;
    read_writes(node);
    if (is_loading()) read_loading_code(node);
  }

  void read_writes(Node node) {
    if (dropped_call_of(node)) statement().traits |= Trait::drops_result;
    for (const Node object : objects_changed_by(node)) {
      const Node start = start_of(object);
      if (only_reports(start.text()) || is_being_made(object)) continue;
      const bool is_named = start.type() == "identifier" && is_global(start);
      statement().traits |= is_named ? Trait::changes_global : Trait::changes_unknown;
    }
  }

  [[nodiscard]] bool is_being_made(Node object) const {
    const std::string_view name = object.text();
    if (is_listed(name, "self cls super()") && !scopes_.empty()) {
      return scopes_.back().is_constructor;
    }
    const std::optional<size_t> out = scope_holding(name);
    return out && scopes_[scopes_.size() - 1 - *out].fresh.contains(name);
  }

  // It belongs to the function or class above its block, or to the file.
  void read_docstring(Node node) {
    const bool is_files = ancestor(1).type() == "module";
    if (node == docstring_ && (is_files || ancestor(2).type().ends_with("_definition"))) {
      const bool is_nested = scopes_.size() > (ancestor(2).type() == "function_definition" ? 1 : 0);
      set_part(is_nested ? Part::code : Part::notes);
      add_to_hash(node.text(), is_files ? 0 : 1);
    }
    set_part(Part::neither);
  }

  // Each item is a statement of its own, so that one can change and leave the others be.
  void enter_import_item(Node item) {
    const Node module = import_.field("module_name");
    const Node path = item.type() == "aliased_import" ? item.field("name") : item;
    if (item != module) {
      open(Form::import);
      statement().lines = import_.lines();
      statement().traits |= Trait::computes;
      if (item.type() == "wildcard_import") statement().traits |= Trait::acts;
      if (scopes_.empty()) bind(name_imported_by(item));
    }
    if (module && item != module) return mention(path.text(), Way::imported, Use::whole);
    // The last part is the module that is meant. `from . import x` has none.
    const std::string_view last = last_name(path.text());
    for (const std::string_view name : names_in(path.text())) {
      mention(name, Way::module, name.data() == last.data() ? Use::whole : Use::operand);
    }
    if (path.type() == "dotted_name" && import_.type() != "future_import_statement")
      mention(path.named_child(0).text(), Way::module, Use::root);
    if (path.text().ends_with('.')) mention(path.text(), Way::module, Use::whole);
  }

  // One `yield`, run or not, changes what every call of its function does.
  void read_yield() {
    for (size_t levels = 0; levels < depth() && lambda_depth_ == 0; ++levels) {
      if (statement(levels).form != Form::function) continue;
      if (!statement(levels).is(Trait::yields)) add_to_hash("yield", levels);
      statement(levels).traits |= Trait::yields;
      return;
    }
  }

  // How many functions out the variable lives. Nothing for one of the module's.
  [[nodiscard]] std::optional<size_t> scope_holding(std::string_view name) const {
    for (size_t out = 0; out < scopes_.size(); ++out) {
      const PythonScope& scope = scopes_[scopes_.size() - 1 - out];
      if (scope.globals.contains(name)) break;
      if (scope.locals.contains(name)) return out;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_of_expression(Node name) const {
    return std::ranges::any_of(expression_scopes_,
                               [&](Node scope) { return is_variable_of(scope, name); });
  }

  [[nodiscard]] bool is_global(Node name) const {
    return name && !is_of_expression(name) && !scope_holding(name.text());
  }

  [[nodiscard]] Use use_at(size_t level) const {
    return use_of([this](size_t levels) { return ancestor(levels); }, level);
  }

  void read_identifier(Node node) {
    const Node parent = ancestor(1);
    const std::string_view name = node.text();
    if (import_ || part() == Part::neither) return;
    if (parent.type() == "attribute" && parent.field("attribute") == node) {
      return read_member(name, parent);
    }
    if (parent.type().ends_with("parameters") || is_of_expression(node) ||
        (parent.type().ends_with("_parameter") && parent.named_child(0) == node)) {
      return;
    }
    if (parent.type() == "keyword_argument" && parent.field("name") == node) {
      if (is_listed(name, "autospec spec spec_set")) mention("autospec", Way::variable, Use::whole);
      return;
    }
    if (parent.type().ends_with("_definition")) {
      if (scopes_.empty() && !statement().is(Trait::silent)) bind(name);
      return;
    }
    // A statement whose variable becomes local, or stops being so, has changed though its text has
    // not.
    if (const std::optional<size_t> out = scope_holding(name)) {
      return add_to_hash(fmt::format("local {}", *out));
    }
    const Use use = use_at(0);
    const bool is_bound = is_loading() && use == Use::stored;
    if (!is_bound) mention(name, Way::variable, use);
    if (is_listed(name, "pydoc doctest render_doc") || (name == "help" && use == Use::called)) {
      for (const std::string_view stand_in : {any_note, any_member}) {
        mention(stand_in, Way::variable, Use::whole);
      }
    }
    // `exec(code, namespace)` does not see the module's variables.
    const bool has_namespace = static_cast<bool>(parent.field("arguments").named_child(1));
    if (use == Use::called && !(has_namespace && is_listed(name, "eval exec"))) {
      mention_names_reached_by(name);
    }
  }

  void read_member(std::string_view name, Node attribute) {
    const Node root = root_of(attribute);
    Way way = is_global(root) ? Way::global_member : Way::local_member;
    if (is_listed(attribute.field("object").text(), "self cls")) way = Way::own_member;
    mention(name, way, use_at(1));
    if (name == "module" && is_listed(root.text(), "request metafunc item node")) {
      mention(any_test_module, Way::variable, Use::whole);
    }
    const bool is_own_name = is_listed(name, "globals eval exec dir vars help") ||
                             (name == "modules" && root.text() != "sys") ||
                             (name == "signature" && way != Way::global_member);
    if (!is_own_name && (name == "modules" || !is_read_by_literal_key()))
      mention_names_reached_by(name);
  }

  // `frame.f_globals["name"]` and `.get("name")` get at that name alone, which the string mentions.
  [[nodiscard]] bool is_read_by_literal_key() const {
    const bool is_get = ancestor(2).field("attribute").text() == "get";
    const Node key =
        is_get ? ancestor(3).field("arguments").named_child(0) : ancestor(2).field("subscript");
    return is_listed(ancestor(0).text(), "f_globals __globals__ __dict__") && is_plain_string(key);
  }

  void mention_names_reached_by(std::string_view name) {
    const std::string_view stand_in = names_reached_by(name);
    if (!stand_in.empty()) mention(stand_in, Way::variable, Use::whole);
  }

  void read_reflection(Node call) {
    if (!is_listed(call.field("function").text(), "getattr hasattr setattr delattr")) return;
    if (names_member_in_text(call)) return;
    const bool dispatches = call.field("arguments").named_child(0).text() == "self";
    mention(any_member, dispatches ? Way::own_member : Way::variable, Use::whole);
  }

  // `registry.add(handler)`, whose result is dropped.
  void read_command(Node callee) {
    const Node root = root_of(callee);
    if (root != callee && is_global(root) && !only_reports(root.text())) {
      mention(callee.text(), Way::callee, Use::called);
    }
  }

  void read_text(std::string_view text) {
    // Nothing is looked up by a string that is only compared.
    const size_t level = is_listed(ancestor(2).type(), "tuple list set") ? 3 : 2;
    if (ancestor(level).type() == "comparison_operator") return;
    for (const std::string_view name : names_in(text)) {
      mention(name, is_dotted_path(text) ? Way::path_text : Way::word, Use::whole);
      if (name == text) mention_names_reached_by(name.starts_with("__") ? name : "");
    }
  }

  // What runs when the module loads.
  void read_loading_code(Node node) {
    const std::string_view type = node.type();
    if (type == "call") read_callee(node.field("function"));
    if (type == "decorator") read_decorator(node);
    if (type == "class_definition") {
      for (const Node base : node.field("superclasses").named_children()) {
        const Node value = base.type() == "keyword_argument" ? base.field("value") : base;
        read_callee(value.type() == "subscript" ? value.field("value") : value, Use::inherited);
      }
    }
    if (is_listed(type, operations) || type.ends_with("_operator")) {
      statement().traits |= Trait::computes;
    }
    if (is_listed(type, "named_expression await")) statement().traits |= Trait::acts;
    if (is_listed(type, "assignment type_alias_statement")) read_target(node.field("left"));
    if (type == "as_pattern_target") read_target(node);
  }

  void read_target(Node target) {
    for (const std::string_view name : names_bound_by(target)) bind(name);
    const bool is_alias = ancestor(0).type() == "type_alias_statement";
    if (!is_alias && contains_any(target.text(), ". [")) statement().traits |= Trait::acts;
  }

  void read_decorator(Node decorator) {
    const Node value = decorator.named_child(0);
    const std::string_view name =
        last_name((value.type() == "call" ? value.field("function") : value).text());
    if (value.type() != "call") read_callee(value);
    // A stub for type checkers, which the last definition replaces.
    if (name == "overload") statement().traits |= Trait::silent;
    if (!contains(name, "fixture")) return;
    statement().traits |= Trait::fixture;
    if (contains_any(value.text(), "autouse name= **")) statement().traits |= Trait::acts;
  }

  void read_callee(Node callee, Use use = Use::called) {
    if (!is_listed(callee.type(), "identifier attribute call")) {
      if (!is_listed(callee.type(), "true false")) statement().traits |= Trait::acts;
      return;
    }
    const Node root = root_of(callee);
    const std::string_view last = last_name(callee.text());
    const std::string spelt = root ? std::string(callee.text()) : fmt::format("().{}", last);
    statement().traits |= Trait::computes;
    if (reads_annotations(spelt)) statement().traits |= Trait::reads_notes;
    const CallEffect effect = effect_of_calling(
        spelt, {.decorates = ancestor(0).type() == "decorator" || ancestor(1).type() == "decorator",
                .is_root_rebound = own_names_.contains(root.text())});
    if (effect == CallEffect::may_raise) statement().traits |= Trait::fallible;
    if (effect == CallEffect::unknown) mention(spelt, Way::callee, use);
  }

  std::vector<PythonScope> scopes_;
  std::vector<Node> expression_scopes_;
  std::set<std::string_view> own_names_;
  Node import_;
  Node docstring_;  // The first statement of the latest block.
  int lambda_depth_ = 0;
};

}  // namespace

Statements python_statements(Node root, const OutlineRules& rules) {
  return PythonReader(root, rules).read();
}

}  // namespace testsift
