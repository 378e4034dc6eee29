#include <fmt/format.h>

#include <span>

#include "formats/output/wording.h"
#include "formats/output/writer.h"
#include "lib/base/log_text.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// Keeps the page within what code hosts accept for a comment or a job summary.
constexpr size_t most_rows = 200;

// Prose, with nothing in it that could start a tag, a link, a mention or a table cell.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : inert_line(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '@') {
      safe += fmt::format("&#{};", static_cast<int>(c));
      continue;
    }
    if (contains("\\`*_[]|~#!$", {&c, 1})) safe += '\\';
    safe += c;
  }
  return safe;
}

// A code span keeps a name readable in the source too, but cannot hold every character.
std::string name_in_markdown(std::string_view name) {
  const bool fits_a_span = name.find_first_of("`|<>\\") == std::string_view::npos;
  return fits_a_span ? "`" + inert_line(name) + "`" : escaped(name);
}

template <typename T>
void add_rows(std::string& page, const std::vector<T>& items, const auto& row_for) {
  for (const T& item : std::span(items).first(std::min(items.size(), most_rows))) {
    page += row_for(item) + '\n';
  }
  if (items.size() > most_rows) page += fmt::format("\nAnd {} more.\n", items.size() - most_rows);
}

}  // namespace

Written write_markdown(const Verdict& verdict, const WriteOptions& /*options*/) {
  std::string page = fmt::format("### testsift: {}\n", escaped(headline_of(verdict)));
  if (!verdict.runs_everything) page += fmt::format("\n{}.\n", savings_of(verdict));

  if (!verdict.changes.empty())
    page += "\n| Changed file | Edit | Selects | Rule |\n|---|---|---|---|\n";
  add_rows(page, verdict.changes, [](const ChangeVerdict& change) {
    return fmt::format("| {} | {} | {} | {} |", name_in_markdown(change.reason.path),
                       escaped(edit_of(change)), count_of(change),
                       escaped(change.reason.message()));
  });
  if (!verdict.reasons.empty()) page += '\n';
  add_rows(page, verdict.reasons,
           [](const Reason& reason) { return "- " + escaped(sentence_for(reason)); });

  if (!verdict.runs_everything && !verdict.picks.empty()) {
    page += "\n<details><summary>Selected tests</summary>\n\n";
    add_rows(page, verdict.picks,
             [](const Pick& pick) { return "- " + name_in_markdown(pick.id); });
    page += "\n</details>\n";
  }
  return {page};
}

}  // namespace testsift
