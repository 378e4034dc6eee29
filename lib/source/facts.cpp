#include "lib/source/facts.h"

#include <simdjson.h>

#include <algorithm>
#include <string>

#include "lib/base/encoding.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/source/languages.h"
#include "lib/source/link/import_list.h"
#include "lib/source/outline/outliner.h"

namespace testsift {
namespace {

// Longer files are generated. They get no outline, and only this much is searched for imports.
constexpr size_t longest_source = size_t{4} << 20;

// A script may hold a few NUL bytes in its strings. With more it is binary, like a video named
// `.ts`.
constexpr ptrdiff_t most_nul_bytes = 64;

uint32_t count_lines(std::string_view text) {
  return std::ranges::count(text, '\n') + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

// Most languages end a line at a lone CR, where git and the grammars do not. Some refuse a file
// that is not UTF-8, even if the fault is in a comment.
bool is_plain_utf8(std::string_view text) {
  return !contains(text, "\r") && text.find('\0') == std::string_view::npos &&
         simdjson::validate_utf8(text.data(), text.size());
}

void mark_closure_writers(SourceFacts& facts) {
  const std::vector<uint32_t> functions = facts.statements.functions();
  for (size_t index = 0; index < functions.size(); ++index) {
    if (facts.outline.functions.at(index).writes_to_closure_only) {
      facts.statements.list[functions[index]].traits |= Trait::writes_to_closure_only;
    }
  }
}

// Where imports may have gone unread, the file may import anything, and name any file in quotes.
void add_unread_imports(std::string_view text, SourceFacts& facts) {
  ImportList unread;
  unread.move_to(1);
  unread.add(Import::Kind::computed);
  for (const std::string_view quoted : words_of(text, "\"'`\n")) unread.add_literal(quoted);
  append(facts.imports, unread.take());
}

// Or a comment would hide the imports after it.
void end_lines_at_lone_cr(std::string& text) {
  std::ranges::replace(text, '\r', '\n');
}

SourceFacts parse(const Language& language, std::string_view bytes, WantedFacts wanted) {
  std::string text = plain_text(bytes.substr(0, longest_source));
  SourceFacts facts{.outline = {.parse = Parse::failed}};
  if (std::ranges::count(text, '\0') > most_nul_bytes) return facts;

  const bool is_whole = bytes.size() <= longest_source;
  const bool is_plain = !is_utf16(bytes) && is_plain_utf8(text);
  end_lines_at_lone_cr(text);
  const SyntaxTree tree(language.grammar(), text);
  if (wanted.imports) {
    facts.imports = language.imports(text, tree.root());
    if (!tree.root() || (!is_whole && !language.imports_come_first)) {
      add_unread_imports(is_whole ? std::string_view(text) : bytes, facts);
    }
  }
  if (is_whole && is_plain && !tree.has_error()) {
    facts.outline = outline_of(tree.root(), language.outline_rules());
  }
  if (wanted.statements && language.statements && facts.outline.parse == Parse::parsed) {
    facts.statements = language.statements(tree.root(), language.outline_rules());
    mark_closure_writers(facts);
  }
  return facts;
}

}  // namespace

Family family_of(std::string_view path) {
  const Language* language = language_of(path);
  return language ? language->family : Family::none;
}

bool has_statements(std::string_view path) {
  const Language* language = language_of(path);
  return language != nullptr && language->statements != nullptr;
}

SourceFacts read_facts(std::string_view path, std::string_view text, WantedFacts wanted) {
  SourceFacts facts;
  if (const Language* language = language_of(path)) {
    if (language->grammar) {
      facts = parse(*language, text, wanted);
    } else if (wanted.imports) {
      std::string plain = plain_text(text);
      end_lines_at_lone_cr(plain);
      facts.imports = language->imports(plain, Node({}, plain));
    }
  }
  facts.outline.line_count = count_lines(text);
  return facts;
}

}  // namespace testsift
