#include "lib/source/c/imports.h"

#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

void read_directive(std::string_view directive, ImportList& list) {
  const std::string_view name = directive.substr(0, directive.find_first_of(" \t\"</"));
  if (!is_any_of(name, {"include", "include_next", "import", "embed"})) return;
  const size_t opening = directive.find_first_of("\"<");
  if (opening == std::string_view::npos) {
    // A macro may expand to any header. Its name fits no file, which leaves the file unresolved.
    const std::vector<std::string_view> words = words_of(directive, " \t(");
    if (words.size() > 1) list.add(Import::Kind::plain, words[1]);
    return;
  }
  const bool quoted = directive[opening] == '"';
  directive.remove_prefix(opening + 1);
  list.add(quoted && name != "include_next" ? Import::Kind::plain : Import::Kind::soft,
           take_until(directive, quoted ? '"' : '>'));
}

}  // namespace

std::vector<Import> c_imports(std::string_view text, Node /*root*/) {
  ImportList list;
  uint32_t number = 0;
  for (std::string_view line : split_lines(text)) {
    list.move_to(++number);
    line = trim(line);
    if (line.starts_with('#')) read_directive(trim(line.substr(1)), list);
    for (take_until(line, '"'); !line.empty(); take_until(line, '"')) {
      list.add_literal(take_until(line, '"'));
    }
  }
  return list.take();
}

}  // namespace testsift
