#include <fmt/ranges.h>

#include <algorithm>

#include "formats/usage/usage.h"
#include "lib/base/backslashes.h"
#include "lib/base/text.h"

namespace testsift::usage {
namespace {

// For a place where `_arguments` would read these signs as its own.
std::string escaped(std::string_view text) {
  return with_backslashes(text, "[]:\\`$");
}

std::string function_of(const Command& command) {
  std::string name = "_" + command.path;
  std::ranges::replace(name, ' ', '_');
  return name;
}

std::string action_of(const Option& option) {
  switch (option.value()) {
    case Value::choice:
      return fmt::format("({})", fmt::join(option.choices, " "));
    case Value::path:
      return "_files";
    case Value::folder:
      return "_files -/";
    case Value::revision:
      return " _testsift_revisions";
    case Value::kind_and_path:
      return fmt::format(" _testsift_kind_and_path {}", fmt::join(option.choices, " "));
    default:
      return " ";
  }
}

void add_specs(const Option& option, std::vector<std::string>& specs) {
  const bool has_value = option.value() != Value::none;
  const std::string value =
      has_value ? fmt::format(":{}:{}", escaped(option.placeholder), action_of(option)) : "";
  const std::string_view repeats = option.repeats ? "*" : "";
  if (option.is_positional()) specs.push_back(std::string(repeats) + value);
  for (const std::string& flag : option.flags) {
    const std::string_view joint = flag.starts_with("--") ? "=" : "+";
    specs.push_back(fmt::format("{}{}{}[{}]{}", repeats, flag, has_value ? joint : "",
                                escaped(option.summary), value));
  }
}

std::string body_of(const Command& command) {
  std::vector<std::string> specs;
  for (const Option& option : command.options) add_specs(option, specs);
  if (!command.commands.empty()) specs.insert(specs.end(), {":command:->command", "*::: :->rest"});
  std::string call = "  _arguments -S -C";
  for (const std::string& spec : specs) call += " \\\n    " + shell_quoted(spec);
  if (command.commands.empty()) return call + '\n';

  std::string entries;
  for (const Command& below : command.commands) {
    entries += "    " + shell_quoted(below.name + ':' + below.summary) + '\n';
  }
  return fmt::format(R"(  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a known=(
{0}  )
{1} && return
  case $state in
    command) _describe command known ;;
    rest)
      words=($line[1] "$words[@]")
      ((CURRENT += 1))
      (($+functions[{2}_$line[1]])) && {2}_$line[1]
      ;;
  esac
)",
                     entries, call, function_of(command));
}

}  // namespace

std::string zsh_completions(const Command& program) {
  std::string script = fmt::format(R"(#compdef testsift

_testsift_revisions() {{
  compadd -- $({})
}}

_testsift_kind_and_path() {{
  if compset -P 1 '*:'; then _files; else compadd -S : -- "$@"; fi
}}
)",
                                   list_revisions);
  for (const Command* command : program.family()) {
    script += fmt::format("\n{}() {{\n{}}}\n", function_of(*command), body_of(*command));
  }
  // Zsh runs a file from $fpath as the function itself. Otherwise it is being sourced.
  return script +
         "\nif [[ $funcstack[1] == _testsift ]]; then _testsift \"$@\"; else compdef _testsift "
         "testsift; fi\n";
}

}  // namespace testsift::usage
