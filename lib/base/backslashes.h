#pragma once

#include <string>
#include <string_view>

namespace testsift {

// Puts a backslash before each of `signs`.
inline std::string with_backslashes(std::string_view text, std::string_view signs) {
  std::string escaped;
  for (const char letter : text) {
    if (signs.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace testsift
