#include "lib/record/strace_calls.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr std::string_view unfinished_mark = " <unfinished ...>";
constexpr std::string_view resumed_mark = " resumed>";

struct CallText {
  long thread = 0;
  std::string text;
};

std::vector<CallText> join_split_calls(std::string_view log) {
  std::vector<CallText> calls;
  std::map<long, size_t> unfinished;
  for (std::string_view line : split_lines(log)) {
    long thread = 0;
    const auto [end, error] = std::from_chars(line.begin(), line.end(), thread);
    if (error != std::errc{}) continue;
    line = trim({end, line.end()});
    if (line.starts_with("<... ")) {
      const auto start = unfinished.extract(thread);
      const size_t mark = line.find(resumed_mark);
      if (start.empty() || mark == std::string_view::npos) continue;
      calls[start.mapped()].text += line.substr(mark + resumed_mark.size());
      continue;
    }
    if (line.ends_with(unfinished_mark)) {
      line.remove_suffix(unfinished_mark.size());
      unfinished[thread] = calls.size();
    }
    calls.push_back({thread, std::string(line)});
  }
  return calls;
}

// `text` starts just after a backslash.
char take_escape(std::string_view& text) {
  unsigned octal = 0;
  const std::string_view digits = text.substr(0, 3);
  if (const auto [end, error] = std::from_chars(digits.begin(), digits.end(), octal, 8);
      error == std::errc{}) {
    text.remove_prefix(end - digits.begin());
    return static_cast<char>(octal);
  }
  const char letter = text.front();
  text.remove_prefix(1);
  const size_t known = std::string_view("fnrtv").find(letter);
  return known == std::string_view::npos ? letter : "\f\n\r\t\v"[known];
}

// Nothing if the line ends before `closer`, since half a path may name another file.
std::optional<std::string> take_escaped_until(std::string_view& text, char closer) {
  std::string plain;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == closer) return plain;
    plain += next == '\\' && !text.empty() ? take_escape(text) : next;
  }
  return std::nullopt;
}

// Reads up to the first of `enders` that is outside any string or bracket, and leaves it.
SystemCall::Argument take_argument(std::string_view& text, std::string_view enders) {
  SystemCall::Argument argument;
  text = trim(text);
  for (int depth = 0; !text.empty() && (depth > 0 || !contains(enders, text.substr(0, 1)));) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == '"') {
      argument.quoted = take_escaped_until(text, '"');
    } else if (next == '<' && text.starts_with('/')) {
      argument.file = take_escaped_until(text, '>');
    } else {
      depth += (next == '(' || next == '[' || next == '{');
      depth -= (next == ')' || next == ']' || next == '}');
      argument.text += next;
    }
  }
  return argument;
}

}  // namespace

std::vector<SystemCall> parse_system_calls(std::string_view log) {
  std::vector<SystemCall> calls;
  for (const CallText& line : join_split_calls(log)) {
    std::string_view text = line.text;
    SystemCall call{.thread = line.thread, .name = std::string(take_until(text, '('))};
    if (contains(call.name, " ")) continue;  // A note about a signal or an exit.
    while (!text.empty() && !text.starts_with(')')) {
      call.arguments.push_back(take_argument(text, ",)"));
      if (text.starts_with(',')) text.remove_prefix(1);
    }
    take_until(text, '=');
    call.result = take_argument(text, "");
    calls.push_back(std::move(call));
  }
  return calls;
}

}  // namespace testsift
