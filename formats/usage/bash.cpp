#include <fmt/ranges.h>

#include "formats/usage/usage.h"
#include "lib/base/text.h"

namespace testsift::usage {
namespace {

// It needs only bash, and not the bash-completion package. COMP_WORDS is split at `=` and `:`, so
// the line is read anew.
constexpr std::string_view completer = R"bash(
_testsift_offer() {
  local line
  while read -r line; do
    [[ -z $line || $line != "$current"* ]] || COMPREPLY+=("$line")
  done <<<"$1"
}

_testsift_paths() {
  compopt -o filenames
  mapfile -t COMPREPLY < <(compgen "$1" -- "$2")
}

_testsift() {
  local words word current command=testsift commands flags positional value='' choices
  read -a words <<<"${COMP_LINE:0:COMP_POINT}."
  current=${words[-1]%.}

  _testsift_command "$command"
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if [[ -n $value ]]; then
      value=
    elif [[ $'\n'$commands$'\n' == *$'\n'"$word"$'\n'* ]]; then
      command+=" $word"
      _testsift_command "$command"
    else
      _testsift_option "$command $word"
    fi
  done
  if [[ $current == --*=* ]]; then
    _testsift_option "$command ${current%%=*}"
    current=${current#*=}
  elif [[ -z $value ]]; then
    value=choice choices=$flags
    [[ $current == -* ]] || value=${positional:-choice} choices=${commands:-$flags}
  fi

  COMPREPLY=()
  case $value/$current in
    choice/*) _testsift_offer "$choices" ;;
    kind/*:*) _testsift_paths -f "${current#*:}" ;;
    kind/*) compopt -o nospace && _testsift_offer "${choices//$'\n'/:$'\n'}:" ;;
    path/*) _testsift_paths -f "$current" ;;
    folder/*) _testsift_paths -d "$current" ;;
    revision/*) _testsift_offer "$(_testsift_revisions)" ;;
  esac
}

complete -F _testsift testsift
)bash";

std::string_view name_of(Value value) {
  switch (value) {
    case Value::choice:
      return "choice";
    case Value::path:
      return "path";
    case Value::folder:
      return "folder";
    case Value::revision:
      return "revision";
    case Value::kind_and_path:
      return "kind";
    default:
      return "text";
  }
}

std::string lines(const std::vector<std::string>& words) {
  return fmt::format("$'{}'", fmt::join(words, "\\n"));
}

}  // namespace

std::string bash_completions(const Command& program) {
  std::string commands;
  std::string options;
  for (const Command* command : program.family()) {
    std::vector<std::string> flags;
    std::vector<std::string> names;
    std::string_view positional = "''";
    names.reserve(command->commands.size());
    for (const Command& below : command->commands) names.push_back(below.name);
    for (const Option& option : command->options) {
      if (option.is_positional()) positional = name_of(option.value());
      for (const std::string& flag : option.flags) {
        flags.push_back(flag);
        if (option.value() == Value::none) continue;
        options += fmt::format("    '{} {}') value={} choices={} ;;\n", command->path, flag,
                               name_of(option.value()), lines(option.choices));
      }
    }
    commands += fmt::format("    '{}') commands={} flags={} positional={} ;;\n", command->path,
                            lines(names), lines(flags), positional);
  }
  return fmt::format(

      "_testsift_command() {{\n  case $1 in\n{}  esac\n}}\n\n"
      "_testsift_option() {{\n  case $1 in\n{}  esac\n}}\n\n"
      "_testsift_revisions() {{\n  {}\n}}\n{}",
      commands, options, list_revisions, completer);
}

}  // namespace testsift::usage
