#include "lib/base/log_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/unicode.h"

namespace testsift {
namespace {

// Characters in UTF-8, whose byte order is that of their numbers.
struct Range {
  std::string_view first;
  std::string_view last;
};

// C1 controls, line separators, and what reverses the direction of writing.
constexpr Range wide_controls[] = {
    {"\xc2\x80", "\xc2\x9f"}, {"\xe2\x80\xa8", "\xe2\x80\xae"}, {"\xe2\x81\xa6", "\xe2\x81\xa9"}};
// GitHub's runner looks for `::` after any of these.
constexpr Range blanks[] = {{"\t", "\t"},         {" ", " "},           {"\u00a0", "\u00a0"},
                            {"\u1680", "\u1680"}, {"\u2000", "\u200a"}, {"\u202f", "\u202f"},
                            {"\u205f", "\u205f"}, {"\u3000", "\u3000"}};

// Of the character that starts the text, if it is in one of the ranges. Otherwise 0.
size_t size_if_in(const auto& ranges, std::string_view text) {
  for (const auto& [first, last] : ranges) {
    const std::string_view start = text.substr(0, first.size());
    if (first <= start && start <= last && start.size() == first.size()) return first.size();
  }
  return 0;
}

size_t indent_of(std::string_view line) {
  size_t indent = 0;
  while (const size_t size = size_if_in(blanks, line.substr(indent))) indent += size;
  return indent;
}

bool ends_with_command_name(std::string_view text) {
  return text.ends_with("##") || text.ends_with("##vso") || text.ends_with("##teamcity");
}

// How many bytes from `at` on must be escaped.
size_t active_size(std::string_view line, size_t at, size_t indent) {
  const auto byte = static_cast<unsigned char>(line[at]);
  if (byte >= 0x80) return size_if_in(wide_controls, line.substr(at));
  const bool acts = byte < ' ' || byte == 0x7f ||
                    (at == indent && line.substr(at).starts_with("::")) ||
                    (byte == '[' && ends_with_command_name(line.substr(0, at)));
  return acts ? 1 : 0;
}

}  // namespace

std::string inert_line(std::string_view line) {
  const size_t indent = indent_of(line);
  std::string shown;
  size_t escaped_until = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    escaped_until = std::max(escaped_until, at + active_size(line, at, indent));
    if (at < escaped_until) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(line[at]));
    } else {
      shown += line[at];
    }
  }
  return as_valid_utf8(std::move(shown));
}

bool is_inert(std::string_view line) {
  const size_t indent = indent_of(line);
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '\t' && active_size(line, at, indent) > 0) return false;
  }
  return true;
}

}  // namespace testsift
