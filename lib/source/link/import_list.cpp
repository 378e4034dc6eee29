#include "lib/source/link/import_list.h"

#include <cctype>
#include <set>
#include <tuple>

#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t longest_path = 255;

constexpr std::string_view prose_extensions =
    " .adoc .asciidoc .avif .bmp .gif .ico .jpeg .jpg .markdown .md .mdx .pdf .png .rdoc .rst .svg"
    " .txt .webp ";
constexpr std::string_view prose_names =
    " AUTHORS CHANGELOG CHANGES CODEOWNERS CONTRIBUTING CONTRIBUTORS COPYING HISTORY LICENCE"
    " LICENSE MAINTAINERS NEWS NOTICE README ";
constexpr std::string_view data_extensions =
    " .cfg .conf .css .csv .gql .graphql .htm .html .ini .j2 .json .json5 .jsonc .jsonl .properties"
    " .proto .snap .sql .tmpl .toml .tsv .xml .yaml .yml ";

}  // namespace

bool names_prose(std::string_view path) {
  const std::string_view name = name_of(path);
  return is_listed(lower_case(extension_of(name)), prose_extensions) ||
         is_listed(name.substr(0, name.find_first_of(".-_")), prose_names);
}

bool is_name(std::string_view text, std::string_view extra) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, [&](unsigned char c) {
           return std::isalnum(c) != 0 || c == '_' || c >= 0x80 ||
                  extra.find(c) != std::string_view::npos;
         });
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return words;
}

void ImportList::add(Import::Kind kind, std::string_view specifier) {
  if (specifier.empty() && kind == Import::Kind::plain) return;
  imports_.push_back({kind, std::string(specifier), line_});
}

void ImportList::add_literal(std::string_view content) {
  if (content.size() <= longest_path && !contains(content, "\n") && !contains(content, "://") &&
      (names_prose(content) || is_listed(extension_of(content), data_extensions))) {
    add(Import::Kind::literal, content);
  }
}

bool ImportList::holds(Import::Kind kind) const {
  return std::ranges::find(imports_, kind, &Import::kind) != imports_.end();
}

std::vector<Import> ImportList::take() {
  std::set<std::tuple<Import::Kind, std::string_view, uint32_t>> seen;
  std::vector<Import> distinct;
  for (const Import& import : imports_) {
    const uint32_t line = import.kind == Import::Kind::computed ? import.line : 0;
    if (seen.emplace(import.kind, import.specifier, line).second) distinct.push_back(import);
  }
  imports_.clear();
  return distinct;
}

}  // namespace testsift
