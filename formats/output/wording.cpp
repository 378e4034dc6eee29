#include "formats/output/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr size_t most_lines_of_a_kind = 10;

}  // namespace

std::string headline_of(const Verdict& verdict) {
  if (verdict.runs_everything) {
    std::vector<std::string_view> whole;
    for (const SuiteVerdict& suite : verdict.suites) {
      if (suite.runs_whole) whole.push_back(suite.name);
    }
    if (whole.empty() || whole.size() == verdict.suites.size()) return "run everything";
    return fmt::format("run everything in {} of {}: {}", whole.size(),
                       counted(verdict.suites.size(), "suite"), fmt::join(whole, ", "));
  }
  std::string headline =
      fmt::format("run {} of {}", verdict.selected, counted(verdict.total, "test"));
  if (verdict.picks.empty()) {
    headline += verdict.changes.empty() ? ": nothing has changed" : ": no test is affected";
  }
  const auto is_package = [](const Pick& pick) {
    return pick.family == Family::go && !contains(pick.id, "::");
  };
  if (!verdict.picks.empty() && verdict.picks.size() == verdict.selected &&
      std::ranges::all_of(verdict.picks, is_package)) {
    return fmt::format("run {} of {}, avoiding {}", verdict.selected,
                       counted(verdict.total, "package"), verdict.total - verdict.selected);
  }
  return headline;
}

std::string duration_text(uint64_t microseconds) {
  const double seconds = static_cast<double>(microseconds) / 1e6;
  if (seconds < 1) return fmt::format("{:.0f} ms", seconds * 1000);
  return seconds < 120 ? fmt::format("{:.1f} s", seconds) : fmt::format("{:.1f} min", seconds / 60);
}

std::string savings_of(const Verdict& verdict) {
  if (verdict.runs_everything) return "";
  const size_t skipped = verdict.total - verdict.selected;
  const std::string count = fmt::format("{} skipped", counted(skipped, "test"));
  if (verdict.total_microseconds == 0) {
    return fmt::format("{} ({}% of the suite); the map has no durations to tell the time saved",
                       count, 100 * skipped / std::max<size_t>(verdict.total, 1));
  }
  const uint64_t saved = verdict.total_microseconds -
                         std::min(verdict.selected_microseconds, verdict.total_microseconds);
  return fmt::format("{}, which saves {} of {}", count, duration_text(saved),
                     duration_text(verdict.total_microseconds));
}

std::string count_of(const ChangeVerdict& change) {
  return runs_whole(change.reason.code) ? "everything" : counted(change.test_count, "test");
}

std::string edit_of(const ChangeVerdict& change) {
  return fmt::format("{}{}{}", name_of(change.edit), change.is_drift ? ", drift" : "",
                     change.is_generated ? ", generated" : "");
}

std::string sentence_for(const Reason& reason) {
  return fmt::format("{}{}{}{}{}", reason.path, reason.path.empty() ? "" : ": ", reason.message(),
                     reason.advice().empty() ? "" : "; ", reason.advice());
}

std::vector<std::string> reasons_in_brief(const Verdict& verdict) {
  std::vector<std::string> lines = {headline_of(verdict)};
  const auto add_some = [&](std::vector<std::string> more) {
    if (more.size() > most_lines_of_a_kind + 1) {
      more[most_lines_of_a_kind] = fmt::format("and {} more; --format human lists them all",
                                               more.size() - most_lines_of_a_kind);
      more.resize(most_lines_of_a_kind + 1);
    }
    for (const std::string& line : more) lines.push_back("  " + line);
  };
  std::vector<std::string> changes;
  for (const ChangeVerdict& change : verdict.changes) {
    if (verdict.runs_everything) break;
    changes.push_back(fmt::format("{} ({}): {}: {}", change.reason.path, edit_of(change),
                                  count_of(change), change.reason.message()));
  }
  add_some(std::move(changes));
  // Reasons about one path can be many, and must not crowd out the others.
  for (const bool about_a_path : {true, false}) {
    std::vector<std::string> sentences;
    for (const Reason& reason : verdict.reasons) {
      if (reason.path.empty() != about_a_path) sentences.push_back(sentence_for(reason));
    }
    add_some(std::move(sentences));
  }
  return lines;
}

}  // namespace testsift
