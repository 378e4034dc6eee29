#include "lib/base/json_text.h"

#include <algorithm>
#include <string_view>

#include "lib/base/text.h"

namespace testsift {
namespace {

// 0 if none starts here.
size_t comment_size(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  return text.starts_with("/*") ? std::min(text.find("*/", 2), text.size() - 2) + 2 : 0;
}

}  // namespace

std::string as_strict_json(std::string text) {
  char* last_token = nullptr;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    char* const token = &text[at];
    if (const size_t size = comment_size(rest); size != 0) {
      std::replace_if(token, token + size, [](char c) { return c != '\n'; }, ' ');
      at += size - 1;
    } else if (!trim(rest.substr(0, 1)).empty()) {
      if ((*token == '}' || *token == ']') && last_token != nullptr && *last_token == ',') {
        *last_token = ' ';
      }
      last_token = token;
      if (*token != '"') continue;
      for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    }
  }
  return text;
}

}  // namespace testsift
