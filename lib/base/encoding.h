#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace testsift {

// Whether the bytes start with a UTF-16 byte order mark, as Windows PowerShell's `>` writes.
bool is_utf16(std::string_view bytes);

// Converts text that starts with such a mark. Throws Failure, naming `label`, if it is broken.
std::string utf16_to_utf8(std::string_view bytes, std::string_view label);

// A file's text however it was saved: not in UTF-16, and with no byte order mark or CRLF. Broken
// UTF-16 ends where it breaks.
std::string plain_text(std::string_view bytes);

// With padding.
std::string base64(std::span<const uint8_t> bytes);

inline std::string_view without_utf8_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

}  // namespace testsift
