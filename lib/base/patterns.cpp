#include "lib/base/patterns.h"

#include <fnmatch.h>

#include <algorithm>
#include <clocale>

#include "lib/base/text.h"
#include "lib/base/unicode.h"

namespace testsift {
namespace {

constexpr std::string_view any_depth = "**/";
// Each one doubles the work of a match.
constexpr int most_optional_folders = 4;

std::string_view longest_literal(std::string_view pattern) {
  while (pattern.starts_with(any_depth)) pattern.remove_prefix(any_depth.size());
  pattern = pattern.substr(0, pattern.find('['));
  std::string_view longest;
  while (!pattern.empty()) {
    const std::string_view literal = pattern.substr(0, pattern.find_first_of("*?"));
    if (literal.size() > longest.size()) longest = literal;
    pattern.remove_prefix(std::min(literal.size() + 1, pattern.size()));
  }
  return longest;
}

// `?` and `[...]` stand for a letter, which in the program's own locale would be a byte.
bool fnmatch_fits(const char* pattern, const std::string& text) {
  if (is_ascii(text)) return fnmatch(pattern, text.c_str(), FNM_NOESCAPE) == 0;
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t usual = uselocale(utf8);
  const bool is_match = fnmatch(pattern, text.c_str(), FNM_NOESCAPE) == 0;
  uselocale(usual);
  return is_match;
}

// Tries the pattern with and without each `**/` that stands for whole folders, from `start` on.
bool fits(const std::string& pattern, const std::string& text, size_t start = 0,
          int optional_left = most_optional_folders) {
  size_t at = pattern.find(any_depth, start);
  while (at != std::string::npos && at != 0 && pattern[at - 1] != '/') {
    at = pattern.find(any_depth, at + 1);
  }
  if (at == std::string::npos || optional_left == 0) return fnmatch_fits(pattern.c_str(), text);
  return fits(pattern, text, at + 1, optional_left - 1) ||
         fits(std::string(pattern).erase(at, any_depth.size()), text, at, optional_left - 1);
}

}  // namespace

Patterns::Patterns(std::initializer_list<std::string_view> patterns) {
  for (const std::string_view pattern : patterns) add(pattern);
}

void Patterns::add(std::string_view pattern) {
  needles_.emplace_back(longest_literal(patterns_.emplace_back(composed(pattern))));
}

const std::string* Patterns::find(std::string_view text) const {
  if (patterns_.empty()) return nullptr;
  const std::string respelt = is_ascii(text) ? "" : composed(text);
  if (!respelt.empty()) text = respelt;
  for (size_t i = 0; i < patterns_.size(); ++i) {
    // Equality lets a user write `app/[id].ts` or `test_x[1]` as it is spelt.
    if (contains(text, needles_[i]) &&
        (patterns_[i] == text || fits(patterns_[i], std::string(text)))) {
      return &patterns_[i];
    }
  }
  return nullptr;
}

std::string literal_pattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    const bool is_special = letter == '*' || letter == '?' || letter == '[';
    pattern += is_special ? std::string{'[', letter, ']'} : std::string{letter};
  }
  return pattern;
}

}  // namespace testsift
