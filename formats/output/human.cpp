#include <fmt/color.h>

#include "formats/output/wording.h"
#include "formats/output/writer.h"
#include "lib/base/log_text.h"

namespace testsift {

Written write_human(const Verdict& verdict, const WriteOptions& options) {
  std::string text;
  const auto add_line = [&](std::string_view line, fmt::text_style style = {}) {
    text += fmt::format(options.colour ? style : fmt::text_style(), "{}", inert_line(line)) + '\n';
  };
  const auto add_heading = [&](std::string_view heading) {
    text += '\n';
    add_line(heading, fmt::emphasis::bold);
  };

  add_line(headline_of(verdict),
           fmt::emphasis::bold | fg(verdict.runs_everything ? fmt::terminal_color::yellow
                                                            : fmt::terminal_color::green));
  if (!verdict.runs_everything) add_line(savings_of(verdict));

  if (!verdict.changes.empty()) add_heading("Changes");
  for (const ChangeVerdict& change : verdict.changes) {
    add_line(fmt::format("  {} ({}): {}", change.reason.path, edit_of(change), count_of(change)));
    add_line("      " + change.reason.message(), fmt::emphasis::faint);
  }
  if (!verdict.reasons.empty()) add_heading("Reasons");
  for (const Reason& reason : verdict.reasons) add_line("  " + sentence_for(reason));

  if (!verdict.runs_everything && !verdict.picks.empty()) {
    add_heading("Tests");
    for (const Pick& pick : verdict.picks) add_line("  " + pick.id);
  }
  return {text};
}

}  // namespace testsift
