#include <fmt/format.h>

#include "formats/usage/usage.h"
#include "lib/base/text.h"

namespace testsift::usage {
namespace {

// Text that roff prints as it is, so that a flag can be searched for and pasted.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    if (contains("-\\'`~^", {&letter, 1})) {
      escaped += letter == '-' ? "\\-" : fmt::format("\\N'{}'", static_cast<int>(letter));
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

std::string options_of(const Command& command, bool with_common) {
  std::string text;
  for (const Option& option : command.options) {
    if (option.is_common && !with_common) continue;
    text +=
        fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option.heading()), roff(option.description()));
  }
  return text;
}

std::string call_of(const Command& command) {
  return fmt::format("\\fB{}\\fR {}\n", roff(command.path), roff(command.synopsis()));
}

std::string paragraphs(std::string_view lines) {
  std::string text;
  for (const std::string_view line : split_lines(lines)) text += ".PP\n" + roff(line) + '\n';
  return text;
}

}  // namespace

std::string man_page(const Command& program, std::string_view version) {
  std::string page =
      fmt::format(".TH TESTSIFT 1 \"\" \"testsift {}\" \"User Commands\"\n.nh\n.ad l\n", version) +
      fmt::format(".SH NAME\n{} \\- {}\n", program.name, roff(lower_case(program.summary))) +
      ".SH SYNOPSIS\n" + call_of(program) + ".SH DESCRIPTION\n" + paragraphs(program.notes) +
      ".SH OPTIONS\n" + options_of(program, true) + ".SH COMMANDS\n";
  for (const Command* command : program.family()) {
    if (command == &program) continue;
    page += fmt::format(".SS {}\n", roff(command->path.substr(program.path.size() + 1))) +
            call_of(*command) + paragraphs(command->summary + '.') + options_of(*command, false) +
            paragraphs(command->notes);
  }
  return page +
         ".SH SEE ALSO\n"
         "The manual, which starts at share/doc/testsift/README.md in the folder that holds "
         "bin/testsift.\n";
}

}  // namespace testsift::usage
