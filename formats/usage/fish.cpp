#include <fmt/ranges.h>

#include <set>

#include "formats/usage/usage.h"
#include "lib/base/text.h"

namespace testsift::usage {
namespace {

// A command's name may also be the value of an option, as in `-C build`.
constexpr std::string_view functions = R"(function __testsift_is_at
    set -l path testsift
    set -l is_value no
    for word in (commandline -opc)[2..]
        if test $is_value = yes
            set is_value no
        else if contains -- $word {}
            set is_value yes
        else if contains -- "$path $word" {}
            set path "$path $word"
        end
    end
    test $path = "$argv"
end

function __testsift_revisions
    {}
end

function __testsift_kind_and_path
    set -l parts (commandline -ct | string replace -r -- '^--[^=]*=' '' | string split -m 1 :)
    if set -q parts[2]
        printf '%s\n' $parts[1]:(__fish_complete_path $parts[2])
    else
        printf '%s:\n' $argv
    end
end

complete -c testsift -f
)";

std::string offer_for(const Option& option) {
  switch (option.value()) {
    case Value::none:
      return "";
    case Value::choice:
      return fmt::format(" -x -a '{}'", fmt::join(option.choices, " "));
    case Value::path:
      return option.is_positional() ? " -F" : " -r -F";
    case Value::folder:
      return " -x -a '(__fish_complete_directories)'";
    case Value::revision:
      return " -x -a '(__testsift_revisions)'";
    case Value::kind_and_path:
      return fmt::format(" -x -a '(__testsift_kind_and_path {})'", fmt::join(option.choices, " "));
    default:
      return " -x";
  }
}

}  // namespace

std::string fish_completions(const Command& program) {
  std::set<std::string> flags_with_values;
  std::vector<std::string> paths;
  std::string rules;
  for (const Command* command : program.family()) {
    paths.push_back(shell_quoted(command->path));
    const std::string start =
        fmt::format("complete -c testsift -n '__testsift_is_at {}'", command->path);
    for (const Command& below : command->commands) {
      rules += fmt::format("{} -a {} -d {}\n", start, below.name, shell_quoted(below.summary));
    }
    for (const Option& option : command->options) {
      rules += start;
      for (const std::string& flag : option.flags) {
        rules += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
        if (option.value() != Value::none) flags_with_values.insert(flag);
      }
      rules += fmt::format("{} -d {}\n", offer_for(option), shell_quoted(option.summary));
    }
  }
  return fmt::format(functions, fmt::join(flags_with_values, " "), fmt::join(paths, " "),
                     list_revisions) +
         rules;
}

}  // namespace testsift::usage
