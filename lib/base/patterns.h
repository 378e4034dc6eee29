#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace testsift {

// fnmatch patterns in which `*` crosses `/`. A leading `**/` also matches at the root.
class Patterns {
 public:
  Patterns() = default;
  Patterns(std::initializer_list<std::string_view> patterns);

  void add(std::string_view pattern);

  // The first pattern that fits, or null.
  [[nodiscard]] const std::string* find(std::string_view text) const;
  [[nodiscard]] bool matches(std::string_view text) const { return find(text) != nullptr; }

  [[nodiscard]] const std::vector<std::string>& list() const { return patterns_; }
  [[nodiscard]] bool empty() const { return patterns_.empty(); }

 private:
  std::vector<std::string> patterns_;
  std::vector<std::string>
      needles_;  // Text that a match must hold, which spares most fnmatch calls.
};

// A pattern that fits this text and no other.
std::string literal_pattern(std::string_view text);

}  // namespace testsift
