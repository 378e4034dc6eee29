#include "lib/rank/words.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"

namespace testsift::rank {
namespace {

constexpr std::string_view declaring_words =
    "abstract async class const def default enum export final fn func function impl interface let "
    "module private protected pub public self static struct this trait type var void";
constexpr std::string_view control_words =
    "assert await case catch do elif else except finally for from if import loop match raise "
    "return switch throw try unless while with yield";

bool is_lower(char letter) {
  return letter >= 'a' && letter <= 'z';
}

bool is_upper(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

// Bytes above ASCII are taken for letters.
bool is_in_name(char letter) {
  return is_lower(letter) || is_upper(letter) || is_digit(letter) || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

// Before the `P` of both "parsePath" and "URLPath".
bool starts_word(std::string_view name, size_t at) {
  if (!is_upper(name[at])) return false;
  return !is_upper(name[at - 1]) || (at + 1 < name.size() && is_lower(name[at + 1]));
}

void add_word(std::string_view spelling, std::vector<std::string>& words) {
  std::string word = lower_case(spelling);
  std::erase(word, '_');
  if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  if (word.size() > 1) words.push_back(std::move(word));
}

}  // namespace

std::vector<std::string_view> identifiers_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (auto start = text.begin(); start != text.end();) {
    start = std::find_if(start, text.end(), is_in_name);
    const auto end = std::find_if_not(start, text.end(), is_in_name);
    if (start != end && !is_digit(*start)) names.emplace_back(start, end);
    start = end;
  }
  return names;
}

std::string_view declared_name(std::string_view line) {
  // Go puts a method's receiver before its name.
  if (line.starts_with("func (")) take_until(line, ')');
  for (const std::string_view name : identifiers_in(line)) {
    if (is_listed(name, control_words)) break;
    if (!is_listed(name, declaring_words)) return name;
  }
  return {};
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string_view> names = identifiers_in(text);
  sort_distinct(names);
  std::vector<std::string> words;
  for (const std::string_view name : names) {
    size_t start = 0;
    for (size_t at = 1; at < name.size(); ++at) {
      if (name[at] != '_' && !starts_word(name, at)) continue;
      add_word(name.substr(start, at - start), words);
      start = at;
    }
    if (start != 0) add_word(name.substr(start), words);
    add_word(name, words);
  }
  sort_distinct(words);
  return words;
}

}  // namespace testsift::rank
