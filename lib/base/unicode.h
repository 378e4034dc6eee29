// One name can be spelt in several ways: macOS gives `é` as `e` and an accent, and Windows lets
// letter case vary. Text that is not UTF-8 is taken as it is.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace testsift {

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

// In normalisation form C.
std::string composed(std::string_view text);

// The same, and with one case for each letter.
std::string case_folded(std::string_view text);

// With `?` for each byte that is not UTF-8.
std::string as_valid_utf8(std::string text);

}  // namespace testsift
