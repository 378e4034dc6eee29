#include "lib/base/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include "lib/base/failure.h"

namespace testsift {
namespace {

// Leaves in `bytes` what it cannot convert.
std::string take_utf16(std::string_view& bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  bytes.remove_prefix(bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

std::string without_crlf(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t end = 0; (end = text.find("\r\n")) != std::string_view::npos;) {
    plain += text.substr(0, end);
    text.remove_prefix(end + 1);
  }
  plain += text;
  return plain;
}

}  // namespace

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string utf16_to_utf8(std::string_view bytes, std::string_view label) {
  std::string text = take_utf16(bytes);
  if (!bytes.empty()) throw Failure(fmt::format("{} is broken UTF-16", label), "save it as UTF-8");
  return text;
}

std::string plain_text(std::string_view bytes) {
  return is_utf16(bytes) ? without_crlf(take_utf16(bytes)) : without_crlf(without_utf8_mark(bytes));
}

std::string base64(std::span<const uint8_t> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string spelt;
  for (size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const size_t at = bit / 8;
    const unsigned pair = bytes[at] << 8 | (at + 1 < bytes.size() ? bytes[at + 1] : 0);
    spelt += digits[pair >> (10 - bit % 8) & 63];
  }
  spelt.resize((spelt.size() + 3) / 4 * 4, '=');
  return spelt;
}

}  // namespace testsift
