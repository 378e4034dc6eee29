#include "lib/source/rust/imports.h"

#include <string>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

constexpr size_t most_argument_tokens = 200;

// Macros such as `cfg_if!` hold items as bare tokens, so tokens are read and not the tree.
std::vector<Node> tokens_of(Node root) {
  std::vector<Node> tokens;
  root.walk([&](Node node) {
    if (node.type().ends_with("comment")) return false;
    const bool leaf =
        ts_node_child_count(node.raw()) == 0 || node.type().ends_with("string_literal");
    if (leaf) tokens.push_back(node);
    return !leaf;
  });
  return tokens;
}

class RustReader {
 public:
  explicit RustReader(Node root) : tokens_(tokens_of(root)) {}

  std::vector<Import> read() {
    for (at_ = 0; at_ < tokens_.size(); ++at_) {
      list_.move_to(tokens_[at_]);
      const std::string_view token = text(0);
      if (token == "{") folders_.push_back(folders_.back());
      if (token == "}" && folders_.size() > 1) folders_.pop_back();
      if (token == "path" && text(1) == "=" && is_any_of(text(3), {"]", ")"}))
        paths_.push_back(content(2));
      if (token == "mod" && is_name(text(1), "#")) read_module();
      if (is_any_of(token, {"include", "include_str", "include_bytes", "include_dir"}) &&
          text(1) == "!")
        read_include();
      if (tokens_[at_].type().ends_with("string_literal")) read_literal(content(0));
      if (text(1) == "::" && is_name(token)) list_.add(Kind::symbol, token);
      if (is_any_of(token, {"use", "crate"}) && is_name(text(1))) list_.add(Kind::symbol, text(1));
    }
    return list_.take();
  }

 private:
  [[nodiscard]] std::string_view text(size_t ahead) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead].text() : "";
  }

  [[nodiscard]] std::string_view content(size_t ahead) const {
    std::string_view literal = text(ahead);
    take_until(literal, '"');
    return literal.substr(0, literal.rfind('"'));
  }

  void read_module() {
    std::string_view name = text(1);
    if (name.starts_with("r#")) name.remove_prefix(2);
    if (text(2) == "{") {
      folders_.push_back(join_path(folders_.back(), paths_.empty() ? name : paths_.back()));
      at_ += 2;
    } else if (text(2) == ";") {
      // With `cfg_attr`, both the usual file and each given one may be compiled.
      list_.add(paths_.empty() ? Kind::plain : Kind::soft, join_path(folders_.back(), name));
      for (const std::string_view path : paths_)
        list_.add(Kind::plain, join_path(folders_.back(), path));
    }
    paths_.clear();
  }

  // An argument such as `concat!(env!("CARGO_MANIFEST_DIR"), "/a.txt")` is known by its end.
  void read_include() {
    if (contains(text(3), "\"") && text(0) != "include_dir") {
      list_.add(Kind::file, content(3));
      return;
    }
    size_t last_literal = 0;
    for (size_t ahead = 3, depth = 1;
         depth > 0 && ahead < most_argument_tokens && !text(ahead).empty(); ++ahead) {
      if (text(ahead) == "(") ++depth;
      if (text(ahead) == ")") --depth;
      if (contains(text(ahead), "\"")) last_literal = ahead;
    }
    if (last_literal == 0) return;
    std::string_view path = content(last_literal);
    if (path.starts_with('$')) take_until(path, '/');
    list_.add(Kind::mention, std::string(path) + (text(0) == "include_dir" ? "/*" : ""));
  }

  void read_literal(std::string_view literal) {
    list_.add_literal(literal);
    // Compile-fail tests name their cases by a path or a glob.
    if (literal.ends_with(".rs") && contains(literal, "tests/")) list_.add(Kind::mention, literal);
  }

  std::vector<Node> tokens_;
  size_t at_ = 0;
  std::vector<std::string> folders_{""};  // For each open brace, the inline modules around it.
  std::vector<std::string_view> paths_;   // Of the `#[path]` attributes before the next module.
  ImportList list_;
};

}  // namespace

std::vector<Import> rust_imports(std::string_view /*text*/, Node root) {
  return RustReader(root).read();
}

}  // namespace testsift
