#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace testsift {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Removes and returns what precedes the first `separator`, or everything if there is none.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(head.size() < text.size() ? head.size() + 1 : head.size());
  return head;
}

// A final separator ends the last piece, and does not start an empty one.
std::vector<std::string_view> split(std::string_view text, char separator);

// Lines without their LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);

// Whether `word` is in a list of words with spaces between.
bool is_listed(std::string_view word, std::string_view list);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// "1 test", "2 tests".
std::string counted(size_t count, std::string_view noun);

// One word for a POSIX shell.
std::string shell_quoted(std::string_view word);

// One word for xargs, unless it holds a newline. Only blanks, quotes and backslashes change it.
std::string xargs_quoted(std::string_view word);

// Spells out control characters, so that a name cannot forge a line or drive a terminal.
std::string printable(std::string_view text);

}  // namespace testsift
