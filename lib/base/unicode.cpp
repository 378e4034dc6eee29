#include "lib/base/unicode.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "lib/base/text.h"

namespace testsift {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string composed_with(std::string_view text, int options) {
  if (is_ascii(text)) return std::string(text);
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(bytes_of(text), std::ssize(text), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
  return size < 0 ? std::string(text) : std::string(result, result + size);
}

}  // namespace

std::string composed(std::string_view text) {
  return composed_with(text, 0);
}

std::string case_folded(std::string_view text) {
  return composed_with(lower_case(text), UTF8PROC_CASEFOLD);
}

std::string as_valid_utf8(std::string text) {
  for (size_t at = 0; at < text.size();) {
    utf8proc_int32_t letter = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(
        bytes_of(text) + at, static_cast<utf8proc_ssize_t>(text.size() - at), &letter);
    if (size < 0) text[at] = '?';
    at += std::max<utf8proc_ssize_t>(size, 1);
  }
  return text;
}

}  // namespace testsift
