#include "lib/source/ruby/imports.h"

#include <string>

#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

constexpr int deepest_expression = 32;

// A path expression as a glob, with `*` for each part that the text does not tell. The file's own
// folder is ".".
std::string evaluate(Node node, int depth = 0) {
  const std::string_view type = node.type();
  if (depth > deepest_expression) return "*";
  if (type == "string_content") return std::string(node.text());
  if (node.text() == "__dir__") return ".";
  if (node.text() == "__FILE__") return "./__FILE__";
  const std::string_view method = node.field("method").text();
  const Node arguments = node.field("arguments");
  if (method == "to_s") return evaluate(node.field("receiver"), depth + 1);
  if (method == "dirname") return evaluate(arguments.named_child(0), depth + 1) + "/..";
  if (method == "expand_path") {
    const Node base = arguments.named_child(1);
    return (base ? evaluate(base, depth + 1) + '/' : "") +
           evaluate(arguments.named_child(0), depth + 1);
  }
  const bool joins = method == "join";
  if (!joins && node.field("operator").text() != "+" &&
      !is_any_of(type, {"string", "interpolation", "parenthesized_statements"})) {
    return "*";
  }
  std::string text = joins && node.field("receiver").text() != "File" ? "*" : "";
  for (const Node part : (joins ? arguments : node).named_children()) {
    if (joins && !text.empty()) text += '/';
    text += evaluate(part, depth + 1);
  }
  return text;
}

class RubyReader {
 public:
  std::vector<Import> read(Node root) {
    root.walk([this](Node node) {
      const std::string_view type = node.type();
      list_.move_to(node);
      if (type == "call" || type == "element_reference") read_call(node);
      if (type == "constant") list_.add(Kind::symbol, node.text());
      if (type == "string_content") read_literal(node.text());
      return true;
    });
    // A folder may also be listed for its data, so a glob counts only beside a computed require.
    if (list_.holds(Kind::computed)) {
      for (const std::string& glob : globs_) list_.add(Kind::file, glob);
    }
    return list_.take();
  }

 private:
  void read_call(Node call) {
    const std::string_view method = call.field("method").text();
    const std::string_view receiver = call.field("receiver").text();
    const Node arguments = call.field("arguments");
    if (call.field("object").text() == "Dir") {
      globs_.push_back(evaluate(call.named_child(1)));
    } else if (method == "glob") {
      globs_.push_back((receiver == "Dir" ? "" : "*/") + evaluate(arguments.named_child(0)));
    } else if (is_any_of(method, {"const_get", "constantize", "safe_constantize"})) {
      list_.add(Kind::computed);
    } else if (is_any_of(method,
                         {"belongs_to", "has_one", "has_many", "has_and_belongs_to_many"})) {
      read_association(arguments.named_child(0).text());
    } else if (is_any_of(receiver, {"", "Kernel"}) || method == "autoload") {
      read_require(method, arguments);
    }
  }

  void read_require(std::string_view method, Node arguments) {
    if (!is_any_of(method,
                   {"require", "require_relative", "require_dependency", "load", "autoload"}))
      return;
    const Node argument = arguments.named_child(method == "autoload" ? 1 : 0);
    if (!argument) return;
    std::string path = evaluate(argument);
    if (method == "require_relative" && !path.starts_with('*')) path.insert(0, "./");
    if (!contains(path, "*")) {
      list_.add(Kind::plain, path);
      return;
    }
    if (path.starts_with('*')) list_.add(Kind::computed);
    if (path != "*") list_.add(Kind::file, path + '*');
  }

  // `has_many :line_items` loads LineItem.
  void read_association(std::string_view symbol) {
    if (!symbol.starts_with(':')) return;
    const std::string name(symbol.substr(1));
    list_.add(Kind::symbol, name);
    if (name.ends_with("s")) list_.add(Kind::symbol, name.substr(0, name.size() - 1));
    if (name.ends_with("es")) list_.add(Kind::symbol, name.substr(0, name.size() - 2));
    if (name.ends_with("ies")) list_.add(Kind::symbol, name.substr(0, name.size() - 3) + 'y');
  }

  void read_literal(std::string_view content) {
    list_.add_literal(content);
    if (!is_name(content, ":") || content[0] < 'A' || content[0] > 'Z') return;
    for (const std::string_view constant : words_of(content, ":"))
      list_.add(Kind::symbol, constant);
  }

  ImportList list_;
  std::vector<std::string> globs_;
};

}  // namespace

std::vector<Import> ruby_imports(std::string_view /*text*/, Node root) {
  return RubyReader().read(root);
}

}  // namespace testsift
