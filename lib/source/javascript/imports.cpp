#include "lib/source/javascript/imports.h"

#include <algorithm>
#include <string>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/javascript/modules.h"
#include "lib/source/javascript/settings.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

constexpr int deepest_expression = 32;
constexpr size_t longest_specifier = 512;

constexpr std::string_view mocking_methods =
    " createMockFromModule deepUnmock doMock doUnmock dontMock genMockFromModule importActual"
    " importMock mock requireActual requireMock setMock unmock unstable_mockModule ";

std::string_view last_name(Node callee) {
  return (callee.type() == "member_expression" ? callee.field("property") : callee).text();
}

// A string expression as a glob, with `*` for each part that the text does not tell.
std::string evaluate(Node node, int depth = 0) {
  const std::string_view type = node.type();
  if (depth > deepest_expression) return "*";
  if (type == "string_fragment" || type == "escape_sequence") return std::string(node.text());
  if (is_any_of(node.text(), {"__dirname", "import.meta.dirname"})) return ".";
  if (type == "new_expression" && node.field("constructor").text() == "URL") {
    return evaluate(node.field("arguments").named_child(0), depth + 1);
  }
  const bool joins =
      type == "call_expression" && is_any_of(last_name(node.field("function")),
                                             {"join", "resolve", "fileURLToPath", "pathToFileURL"});
  if (!joins && node.field("operator").text() != "+" &&
      !is_any_of(type, {"string", "template_string", "template_substitution",
                        "parenthesized_expression"})) {
    return "*";
  }
  std::string text;
  for (const Node part : (joins ? node.field("arguments") : node).named_children()) {
    if (joins && !text.empty()) text += '/';
    text += evaluate(part, depth + 1);
  }
  return text;
}

std::string key_of(Node pair) {
  const Node key = pair.field("key");
  return key.type() == "property_identifier" ? std::string(key.text()) : evaluate(key);
}

// The quoted text that follows, after blanks and an opening parenthesis or equals sign.
std::string_view quoted_at(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n(=\\"), text.size()));
  if (text.empty() || !contains("'\"`", text.substr(0, 1))) return "";
  const std::string_view rest = text.substr(1, longest_specifier);
  return rest.substr(0, rest.find_first_of("'\"`\\\n"));
}

class ScriptReader {
 public:
  std::vector<Import> read(std::string_view text, Node root) {
    root.walk([this](Node node) { return visit(node); });
    if (!root || ts_node_has_error(root.raw())) {
      list_.move_to(1);
      scan(text, root ? Kind::soft : Kind::plain);
    }
    // Set-up files that are named through a variable were spelt somewhere else in the file.
    for (const std::string_view script : scripts_) {
      list_.add(indirect_setup_ ? Kind::setup : Kind::symbol, script);
    }
    return list_.take();
  }

 private:
  bool visit(Node node) {
    const std::string_view type = node.type();
    list_.move_to(node);
    if (is_any_of(type, {"import_statement", "export_statement", "import_require_clause"})) {
      // An indented one is inside `declare module` or a namespace.
      if (ts_node_start_point(node.raw()).column == 0) list_.add(Kind::declares, "module");
      if (const Node source = node.field("source")) {
        list_.add(Kind::plain, evaluate(source));
        return false;
      }
    } else if (type == "call_expression") {
      read_call(node);
    } else if (type == "new_expression") {
      read_url(node);
    } else if (type == "pair" || type == "shorthand_property_identifier") {
      read_setting(node);
    } else if (type == "string_fragment") {
      read_literal(node.text());
    } else if (type == "comment") {
      read_comment(node.text());
    } else if (type == "ambient_declaration") {
      const std::string_view text = node.text();
      if (text.starts_with("declare global") || text.starts_with("declare module")) {
        list_.add(Kind::declares, "globals");
      }
    }
    return true;
  }

  void read_call(Node call) {
    const Node callee = call.field("function");
    const std::string_view name = last_name(callee);
    const std::string_view whole = callee.text();
    const auto first = [&] { return call.field("arguments").named_child(0); };
    if (is_any_of(whole, {"require", "import", "module.require", "require.resolve"})) {
      add_specifier(Kind::plain, evaluate(first()));
    } else if (is_any_of(name, {"requireActual", "importActual"}) ||
               whole == "import.meta.resolve") {
      add_specifier(Kind::soft, evaluate(first()));
    } else if (is_listed(name, mocking_methods) || whole.ends_with("mock.module")) {
      if (const std::string text = evaluate(first()); !contains(text, "*"))
        list_.add(Kind::soft, text);
    } else if (whole == "require.context") {
      add_specifier(Kind::plain, evaluate(first()) + "/*");
    } else if (whole.starts_with("import.meta.") && name.starts_with("glob")) {
      first().walk([&](Node node) {
        if (node.type() == "string_fragment" && !node.text().starts_with('!')) {
          list_.add(Kind::file, node.text());
        }
        return true;
      });
    }
  }

  void add_specifier(Kind kind, const std::string& text) {
    if (!contains(text, "*")) {
      list_.add(kind, text);
      return;
    }
    // An extension that the text does not spell may be added to it.
    if (!text.starts_with('*'))
      list_.add(Kind::file,
                text.ends_with('*') ? text : std::string(without_extension(text)) + '*');
    if (!is_relative(text)) list_.add(Kind::computed);
  }

  void read_url(Node construction) {
    if (construction.field("constructor").text() != "URL") return;
    if (construction.field("arguments").named_child(1).text() != "import.meta.url") return;
    const std::string path = evaluate(construction);
    if (!path.starts_with('*')) list_.add(Kind::file, is_relative(path) ? path : "./" + path);
  }

  void read_setting(Node pair) {
    const std::string key = pair.type() == "pair" ? key_of(pair) : std::string(pair.text());
    if (!is_path_setting(key)) return;
    const bool loads = key.starts_with("setupFiles") || key == "globalSetup";
    const Node value = pair.field("value");
    if (value.type() == "object") {
      for (const Node entry : value.named_children())
        read_values(key, key_of(entry), entry.field("value"));
    } else if (key == "alias") {
      // Vite's other form: [{find: "@", replacement: "./src"}].
      for (const Node entry : value.named_children()) {
        const std::string find = evaluate(entry.named_child(0).field("value"));
        if (find != "*") read_values(key, find, entry.named_child(1).field("value"));
      }
    } else if (!read_values(key, "", value) && loads) {
      indirect_setup_ = true;
    }
  }

  // False if some value is computed.
  bool read_values(std::string_view key, std::string_view inner_key, Node values) {
    bool known = static_cast<bool>(values);
    values.walk([&](Node node) {
      if (node.type() == "array") return true;
      if (!ts_node_is_named(node.raw()) || node.type() == "comment") return false;
      std::string value = evaluate(node);
      if (value.starts_with("*/")) value.erase(0, 1);
      if (contains(value, "*")) {
        known = false;
      } else {
        add_path_setting(key, inner_key, value, list_);
      }
      return false;
    });
    return known;
  }

  void read_literal(std::string_view content) {
    list_.add_literal(content);
    if (contains(content, "'") || contains(content, "\"")) scan(content, Kind::soft);
    if (content.size() > longest_specifier) return;
    // Workers, child processes and loaders of our own name scripts in ways that vary.
    for (const std::string_view word : split(content, ' ')) {
      const bool starts_path = word.starts_with("./") || word.starts_with("../");
      if ((starts_path && is_name(without_leading_dots(word), "./-")) || is_script(word)) {
        scripts_.push_back(word);
      }
    }
  }

  void read_comment(std::string_view comment) {
    if (comment.starts_with("/**")) scan(comment, Kind::soft);
    for (const std::string_view marker :
         {"<reference path", "<reference types", "@deno-types", "@ts-types"}) {
      const size_t start = comment.find(marker);
      if (start == std::string_view::npos) continue;
      const std::string path(quoted_at(comment.substr(start + marker.size())));
      list_.add(Kind::soft, marker.ends_with("path") ? "./" + path : path);
    }
    constexpr std::string_view environment = "@jest-environment ";
    if (const size_t start = comment.find(environment); start != std::string_view::npos) {
      const std::string_view rest = trim(comment.substr(start + environment.size()));
      list_.add(Kind::setup, rest.substr(0, rest.find_first_of(" \n")));
    }
  }

  // Finds what looks like an import, as Jest does, in text that has no usable syntax tree.
  void scan(std::string_view text, Kind kind) {
    for (const std::string_view keyword : {"from", "import", "require", "requireActual",
                                           "requireMock", "MockFromModule", "mock", "src"}) {
      for (size_t at = 0; (at = text.find(keyword, at)) != std::string_view::npos;) {
        at += keyword.size();
        const std::string_view specifier = quoted_at(text.substr(at));
        if (const size_t hole = specifier.find("${"); hole != std::string_view::npos) {
          if (is_relative(specifier))
            list_.add(Kind::file, std::string(specifier.substr(0, hole)) + '*');
        } else if (!specifier.empty()) {
          list_.add(is_any_of(keyword, {"from", "import"}) ? kind : Kind::soft, specifier);
        }
      }
    }
  }

  ImportList list_;
  std::vector<std::string_view> scripts_;
  bool indirect_setup_ = false;
};

}  // namespace

std::vector<Import> javascript_imports(std::string_view text, Node root) {
  return ScriptReader().read(text, root);
}

}  // namespace testsift
