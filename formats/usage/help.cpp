#include <fmt/format.h>

#include "formats/usage/usage.h"
#include "lib/base/text.h"

namespace testsift::usage {
namespace {

constexpr size_t width = 80;
constexpr size_t description_column = 24;

// Continues `start` with the text, and breaks it into lines that begin at `column`.
std::string wrapped(std::string start, std::string_view text, size_t column) {
  std::string lines;
  std::string line = std::move(start);
  line.resize(std::max(line.size(), column), ' ');
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() > column && line.size() + 1 + word.size() > width) {
      lines += line + '\n';
      line.assign(column, ' ');
    }
    if (line.size() > column) line += ' ';
    line += word;
  }
  return lines + line + '\n';
}

std::string row(std::string_view name, std::string_view text) {
  return wrapped(fmt::format("  {} ", name), text, description_column);
}

std::string section(std::string_view title, const std::string& rows) {
  return rows.empty() ? "" : fmt::format("\n{}:\n{}", title, rows);
}

}  // namespace

std::string help_text(const Command& command) {
  std::string commands;
  for (const Command& below : command.commands) commands += row(below.name, below.summary);
  std::string arguments;
  std::string own;
  std::string common;
  for (const Option& option : command.options) {
    std::string& options = option.is_common ? common : own;
    (option.is_positional() ? arguments : options) += row(option.heading(), option.description());
  }
  std::string text =
      fmt::format("{}\n\nUsage: {} {}\n", command.summary, command.path, command.synopsis()) +
      section("Commands", commands) + section("Arguments", arguments) + section("Options", own) +
      section("Options of every command", common);
  for (const std::string_view note : split_lines(command.notes))
    text += '\n' + wrapped("", note, 0);
  return text;
}

}  // namespace testsift::usage
