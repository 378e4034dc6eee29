#include "lib/runners/cargo/filterset.h"

#include <fmt/format.h>

namespace testsift::cargo {

std::string equals(std::string_view predicate, std::string_view text) {
  std::string escaped;
  for (const unsigned char letter : text) {
    if (letter <= ' ' || letter == ')' || letter == ',' || letter == '\\') {
      escaped += fmt::format("\\u{{{:x}}}", letter);
    } else {
      escaped += static_cast<char>(letter);
    }
  }
  return fmt::format("{}(={})", predicate, escaped);
}

}  // namespace testsift::cargo
