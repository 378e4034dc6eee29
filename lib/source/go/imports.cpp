#include "lib/source/go/imports.h"

#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

std::string_view unquoted(std::string_view literal) {
  return literal.size() < 2 ? "" : literal.substr(1, literal.size() - 2);
}

void read_embed_patterns(std::string_view patterns, ImportList& list) {
  while (!(patterns = trim(patterns)).empty()) {
    std::string_view pattern;
    if (const char quote = patterns[0]; quote == '"' || quote == '`') {
      patterns.remove_prefix(1);
      pattern = take_until(patterns, quote);
    } else {
      pattern = patterns.substr(0, patterns.find_first_of(" \t"));
      patterns.remove_prefix(pattern.size());
    }
    if (pattern.starts_with("all:")) take_until(pattern, ':');
    list.add(Kind::file, pattern);
  }
}

void read_comment(std::string_view comment, ImportList& list) {
  constexpr std::string_view embed = "//go:embed";
  if (comment.starts_with(embed)) read_embed_patterns(comment.substr(embed.size()), list);
  if (trim(comment) == "//go:build ignore") list.add(Kind::declares, "ignore");
  // The comment above `import "C"` is C code.
  for (std::string_view line : split_lines(comment)) {
    if (!contains(line, "#include \"")) continue;
    take_until(line, '"');
    list.add(Kind::mention, take_until(line, '"'));
  }
}

}  // namespace

std::vector<Import> go_imports(std::string_view /*text*/, Node root) {
  ImportList list;
  root.walk([&](Node node) {
    const std::string_view type = node.type();
    list.move_to(node);
    if (type == "import_spec") {
      list.add(Kind::plain, unquoted(node.field("path").text()));
    } else if (type == "comment") {
      read_comment(node.text(), list);
    } else if (type.ends_with("string_literal")) {
      const std::string_view content = unquoted(node.text());
      list.add_literal(content);
      if (content.starts_with("../") && contains(content, "testdata"))
        list.add(Kind::prefix, content);
    } else {
      return true;
    }
    return false;
  });
  return list.take();
}

}  // namespace testsift
