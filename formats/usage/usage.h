// The command line as the parser declares it. Help, the man page and the shells' completions are
// all written from this.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace testsift::usage {

// What a shell can offer as an option's value.
enum class Value : std::uint8_t { none, text, choice, path, folder, revision, kind_and_path };

struct Option {
  std::vector<std::string> flags;  // The short one first. None for a positional argument.
  std::string placeholder;         // Empty if it takes no value.
  std::vector<std::string> choices;
  std::string summary;
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
  bool is_required = false;
  bool repeats = false;
  bool is_common = false;  // Every command takes it.

  [[nodiscard]] bool is_positional() const { return flags.empty(); }
  [[nodiscard]] Value value() const;
  // "-j, --jobs N" or "FILE...".
  [[nodiscard]] std::string heading() const;
  // The summary, the choices, and how it goes with other options.
  [[nodiscard]] std::string description() const;
};

struct Command {
  std::string name;  // "import"
  std::string path;  // "testsift history import"
  std::string summary;
  std::string notes;  // A paragraph on each line.
  std::vector<Option> options;
  std::vector<Command> commands;

  // What follows the path in a call, such as "[OPTION...] [FILE...]".
  [[nodiscard]] std::string synopsis() const;
  // This command and all below it, each before its own commands.
  [[nodiscard]] std::vector<const Command*> family() const;
};

std::string help_text(const Command& command);
std::string man_page(const Command& program, std::string_view version);
std::string bash_completions(const Command& program);
std::string zsh_completions(const Command& program);
std::string fish_completions(const Command& program);

// Prints the names that a revision can have, in any shell.
constexpr std::string_view list_revisions =
    "git for-each-ref --format='%(refname:short)' refs/heads refs/remotes refs/tags 2>/dev/null";

}  // namespace testsift::usage
