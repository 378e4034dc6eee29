#include "lib/source/python/imports.h"

#include <string>

#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

constexpr int deepest_expression = 32;

// How a string expression starts, as far as the text tells.
struct KnownText {
  std::string start;
  bool whole = false;
};

KnownText cut_at(const KnownText& text, char placeholder) {
  return {text.start.substr(0, text.start.find(placeholder)), false};
}

// A module's own name becomes ".", so that `__name__ + ".x"` is the relative name ".x".
KnownText evaluate(Node node, int depth = 0) {
  const std::string_view type = node.type();
  if (depth > deepest_expression) return {};
  if (type == "string_content") return {std::string(node.text()), true};
  if (type == "string_start" || type == "string_end") return {"", true};
  if (is_any_of(node.text(), {"__name__", "__package__", "__spec__.parent"})) return {".", true};
  if (type == "interpolation") return evaluate(node.field("expression"), depth + 1);
  if (type == "keyword_argument") return evaluate(node.field("value"), depth + 1);
  if (type == "call" && node.field("function").field("attribute").text() == "format") {
    return cut_at(evaluate(node.field("function").field("object"), depth + 1), '{');
  }
  const std::string_view sign = node.field("operator").text();
  if (sign == "%") return cut_at(evaluate(node.field("left"), depth + 1), '%');
  if (sign != "+" &&
      !is_any_of(type, {"string", "concatenated_string", "parenthesized_expression"})) {
    return {};
  }
  KnownText joined{"", true};
  for (const Node part : node.named_children()) {
    const KnownText next = evaluate(part, depth + 1);
    if (joined.start == "." && next.start.starts_with('.')) joined.start.clear();
    joined = {joined.start + next.start, next.whole};
    if (!joined.whole) break;
  }
  return joined;
}

std::string member_of(std::string_view module, std::string_view name) {
  return std::string(module) + (module.ends_with('.') ? "" : ".") + std::string(name);
}

// The name in `a.b as c`, without the blanks that may stand around its dots.
std::string imported_name(Node node) {
  std::string name((node.type() == "aliased_import" ? node.field("name") : node).text());
  std::erase_if(name, [](char c) { return contains(" \t\r\n\\", {&c, 1}); });
  return name;
}

class PythonReader {
 public:
  std::vector<Import> read(Node root) {
    root.walk([this](Node node) { return visit(node); });
    // The name that a computed import is given may have been put together on another line.
    if (list_.holds(Kind::computed)) {
      for (const std::string_view prefix : loose_prefixes_) list_.add(Kind::prefix, prefix);
    }
    return list_.take();
  }

 private:
  bool visit(Node node) {
    const std::string_view type = node.type();
    list_.move_to(node);
    if (type == "import_statement") {
      for (const Node name : node.named_children()) list_.add(Kind::plain, imported_name(name));
      return false;
    }
    if (type == "import_from_statement") {
      read_from_import(node);
      return false;
    }
    if (type == "call") read_call(node);
    if (ts_node_start_point(node.raw()).column == 0) read_definition(node);
    if (type == "string_content") read_literal(node.text());
    if (type == "assignment" || type == "augmented_assignment") read_setting(node);
    return true;
  }

  void read_definition(Node node) {
    const std::string_view type = node.type();
    if (type == "decorator") {
      const std::string_view callee = node.text().substr(0, node.text().find('('));
      if (contains(callee, "fixture")) list_.add(Kind::declares, declares_fixtures);
    } else if (type == "function_definition") {
      const std::string_view name = node.field("name").text();
      if (name.starts_with("test")) list_.add(Kind::declares, declares_tests);
      if (name.starts_with("pytest_")) list_.add(Kind::declares, declares_hooks);
    } else if (type == "class_definition" &&
               (contains(node.text(), "def test") ||
                contains(node.field("superclasses").text(), "Test"))) {
      list_.add(Kind::declares, declares_tests);
    }
  }

  void read_from_import(Node statement) {
    const std::vector<Node> names = statement.named_children();
    if (names.empty()) return;
    const std::string module = imported_name(names[0]);
    list_.add(Kind::plain, module);
    for (size_t i = 1; i < names.size(); ++i) {
      // A star loads the submodules that the package's `__all__` lists.
      if (names[i].type() == "wildcard_import") {
        list_.add(Kind::prefix, member_of(module, ""));
      } else {
        list_.add(Kind::soft, member_of(module, imported_name(names[i])));
      }
    }
  }

  void read_call(Node call) {
    const Node function = call.field("function");
    const std::string_view name =
        (function.type() == "attribute" ? function.field("attribute") : function).text();
    if (is_any_of(name, {"import_module", "__import__", "importorskip", "run_module"})) {
      read_import_call(name, call.field("arguments"));
    } else if (name == "resolve_name" || name == "import_string") {
      read_object_name(evaluate(call.field("arguments").named_child(0)));
    } else if (name == "iter_modules" || name == "walk_packages") {
      read_package_scan(call.field("arguments").named_child(0).text());
    } else if (is_any_of(name, {"spec_from_file_location", "SourceFileLoader", "run_path"})) {
      list_.add(Kind::computed);
    }
  }

  void read_import_call(std::string_view function, Node arguments) {
    KnownText name = evaluate(arguments.named_child(0));
    const Node anchor = arguments.named_child(1);
    if (function == "import_module" && name.start.starts_with('.') && anchor) {
      const KnownText package = evaluate(anchor);
      if (!package.whole || (package.start != "." && name.start.starts_with(".."))) {
        list_.add(Kind::computed);
      } else if (package.start != ".") {
        name.start = member_of(package.start, name.start.substr(1));
      }
    }
    if (name.start.empty()) {
      list_.add(Kind::computed);
    } else if (!name.whole || (function == "__import__" && anchor)) {
      list_.add(Kind::prefix, name.start);
    } else if (function == "run_module") {
      list_.add(Kind::soft, member_of(name.start, "__main__"));
    } else {
      list_.add(function == "importorskip" ? Kind::soft : Kind::plain, name.start);
    }
  }

  // "shop.tax:RATE" or "shop.tax.RATE".
  void read_object_name(const KnownText& name) {
    const size_t colon = name.start.find(':');
    if (name.start.empty()) return list_.add(Kind::computed);
    const bool is_whole = name.whole || colon != std::string::npos;
    list_.add(is_whole ? Kind::soft : Kind::prefix, name.start.substr(0, colon));
  }

  // In `plugins.__path__`, `plugins` may be an absolute name or have been imported from nearby.
  void read_package_scan(std::string_view argument) {
    if (argument.starts_with("path=")) take_until(argument, '=');
    if (argument.ends_with(".__path__")) {
      argument.remove_suffix(std::string_view("__path__").size());
      list_.add(Kind::prefix, argument);
      list_.add(Kind::prefix, '.' + std::string(argument));
    } else if (argument == "__path__" || contains(argument, "__file__")) {
      list_.add(Kind::prefix, ".");
    }
  }

  void read_setting(Node assignment) {
    const std::string_view name = assignment.field("left").text();
    // Django loads an application's models, commands and migrations by convention.
    const bool whole_packages = name.ends_with("_APPS");
    if (name != "pytest_plugins" && !whole_packages) return;
    assignment.field("right").walk([&](Node node) {
      if (node.type() != "string_content") return true;
      for (const std::string_view listed : split(node.text(), ',')) {
        const std::string_view module = trim(listed.substr(0, listed.find(".apps.")));
        list_.add(Kind::soft, module);
        if (whole_packages) list_.add(Kind::prefix, member_of(module, ""));
      }
      return false;
    });
  }

  void read_literal(std::string_view content) {
    list_.add_literal(content);
    if (follows_dash_m_ && is_name(content, "."))
      list_.add(Kind::soft, member_of(content, "__main__"));
    follows_dash_m_ = content == "-m";
    if (content.ends_with(".py") && is_name(content, "./-")) {
      list_.add(Kind::mention, content);
    } else if (!is_name(content, ".:")) {
      if (contains(content, "import ") || contains(content, "-m ")) read_quoted_code(content);
    } else if (content.ends_with('.')) {
      if (!content.starts_with('.')) loose_prefixes_.push_back(content);
    } else if (content.find_first_of(".:") != std::string_view::npos && content[0] != ':') {
      list_.add(Kind::soft, take_until(content, ':'));
    }
  }

  // Doctests, `python -c` programs and command lines.
  void read_quoted_code(std::string_view code) {
    for (const std::string_view line : split_lines(code)) {
      std::string_view previous;
      std::string_view module;
      bool in_list = false;
      for (const std::string_view word : split(line, ' ')) {
        const std::string_view name = word.substr(0, word.find_first_of(",;\\'\""));
        const bool imported = previous == "import" || in_list;
        if (previous == "from") module = name;
        if (previous == "-m" && is_name(name, "."))
          list_.add(Kind::soft, member_of(name, "__main__"));
        if (imported && is_name(name, ".")) {
          list_.add(Kind::soft, module.empty() ? std::string(name) : member_of(module, name));
        }
        if (imported && word.ends_with(';')) module = "";
        if (imported && !module.empty() && !is_name(name, ".")) list_.add(Kind::soft, module);
        in_list = imported && word.ends_with(',');
        previous = word.substr(word.find_last_of(";'\"") + 1);
      }
    }
  }

  ImportList list_;
  std::vector<std::string_view> loose_prefixes_;
  bool follows_dash_m_ = false;
};

}  // namespace

std::vector<Import> python_imports(std::string_view /*text*/, Node root) {
  return PythonReader().read(root);
}

}  // namespace testsift
