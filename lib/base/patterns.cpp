#include "lib/base/patterns.h"

#include <fnmatch.h>

#include <algorithm>

#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr std::string_view any_depth = "**/";

std::string_view longest_literal(std::string_view pattern) {
  if (pattern.starts_with(any_depth)) pattern.remove_prefix(any_depth.size());
  pattern = pattern.substr(0, pattern.find('['));
  std::string_view longest;
  while (!pattern.empty()) {
    const std::string_view literal = pattern.substr(0, pattern.find_first_of("*?"));
    if (literal.size() > longest.size()) longest = literal;
    pattern.remove_prefix(std::min(literal.size() + 1, pattern.size()));
  }
  return longest;
}

bool fits(const std::string& pattern, const std::string& text) {
  const auto fits_from = [&](size_t start) {
    return fnmatch(pattern.c_str() + start, text.c_str(), FNM_NOESCAPE) == 0;
  };
  // Equality lets a user write `app/[id].ts` or `test_x[1]` as it is spelt.
  return pattern == text || fits_from(0) ||
         (pattern.starts_with(any_depth) && fits_from(any_depth.size()));
}

}  // namespace

Patterns::Patterns(std::initializer_list<std::string_view> patterns) {
  for (const std::string_view pattern : patterns) add(pattern);
}

void Patterns::add(std::string_view pattern) {
  patterns_.emplace_back(pattern);
  needles_.emplace_back(longest_literal(pattern));
}

const std::string* Patterns::find(std::string_view text) const {
  for (size_t i = 0; i < patterns_.size(); ++i) {
    if (contains(text, needles_[i]) && fits(patterns_[i], std::string(text))) return &patterns_[i];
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
