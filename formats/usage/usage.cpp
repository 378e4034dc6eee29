#include "formats/usage/usage.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/text.h"

namespace testsift::usage {

Value Option::value() const {
  if (placeholder.empty()) return Value::none;
  if (placeholder == "KIND:PATH") return Value::kind_and_path;
  if (!choices.empty()) return Value::choice;
  if (is_listed(placeholder, "PATH FILE")) return Value::path;
  if (is_listed(placeholder, "REF REV")) return Value::revision;
  return placeholder == "DIR" ? Value::folder : Value::text;
}

std::string Option::heading() const {
  if (is_positional()) return placeholder + (repeats ? "..." : "");
  return fmt::format("{}{}{}", fmt::join(flags, ", "), placeholder.empty() ? "" : " ", placeholder);
}

std::string Option::description() const {
  std::string text = summary;
  const auto add = [&](std::string_view lead, const std::vector<std::string>& names) {
    if (!names.empty()) text += fmt::format(". {} {}", lead, fmt::join(names, ", "));
  };
  add(placeholder.substr(0, placeholder.find(':')) + " is one of", choices);
  add("Needs", needs);
  add("Not with", excludes);
  if (repeats && !is_positional()) text += ". May be repeated";
  return text;
}

std::string Command::synopsis() const {
  std::string text;
  for (const Option& option : options) {
    if (option.is_required && !option.is_positional()) text += option.heading() + " ";
  }
  text += "[OPTION...]";
  for (const Option& option : options) {
    if (!option.is_positional()) continue;
    text += option.is_required ? " " + option.heading() : " [" + option.heading() + "]";
  }
  return commands.empty() ? text : text + " COMMAND";
}

std::vector<const Command*> Command::family() const {
  std::vector<const Command*> all = {this};
  for (const Command& command : commands) {
    std::ranges::copy(command.family(), std::back_inserter(all));
  }
  return all;
}

}  // namespace testsift::usage
