#pragma once

#include <charconv>
#include <string_view>

namespace testsift {

// The number that the text starts with, or 0.
template <typename Number>
Number leading_number(std::string_view text) {
  Number number{};
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

}  // namespace testsift
