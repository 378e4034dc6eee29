#include "lib/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "formats/backtest/writers.h"
#include "formats/output/wording.h"
#include "lib/base/log_text.h"

namespace testsift::backtest {
namespace {

constexpr size_t most_listed = 8;

std::string headline_of(const Findings& findings, const Summary& summary) {
  const size_t broken = std::ranges::count_if(
      findings.trials, [](const Trial& trial) { return !trial.failing.empty(); });
  const std::string changes = counted(broken, "test-breaking change");
  if (broken == 0) return "No change broke a test, so this says nothing about misses.\n";
  return summary.misses.empty() ? fmt::format("No failing test was skipped in {}.\n", changes)
                                : fmt::format("MISSED: a failing test was skipped in {} of {}.\n",
                                              summary.misses.size(), changes);
}

std::string table_of(std::string_view title, const Summary& summary, Figures Group::* rule) {
  constexpr std::string_view row = "{:<24}{:>7}{:>8}{:>7}{:>17}{:>16}{:>16}{:>9}\n";
  std::string text = "\n";
  text += fmt::format(row, "", "", "with a", "went", "failing tests", "tests", "test time", "ran");
  text += fmt::format(row, title, "trials", "miss", "green", "skipped", "mean / median",
                      "mean / median", "whole");
  const auto percentages = [](const Share& share) {
    return fmt::format("{:.1f}% /{:>5.1f}%", share.mean * 100, share.median * 100);
  };
  for (const Group& group : summary.groups) {
    if (group.trials == 0) continue;
    const Figures& figures = group.*rule;
    text +=
        fmt::format(row, group.label, group.trials, figures.trials_with_miss, figures.gone_green,
                    fmt::format("{} of {}", figures.missed_tests, group.failing_tests),
                    percentages(figures.tests), percentages(figures.time), figures.ran_everything);
  }
  return text;
}

// The first few items, a line each.
std::string list_of(const auto& items, std::string_view indent, const auto& describe) {
  std::string text;
  for (const auto& item : items | std::views::take(most_listed)) {
    text += fmt::format("{}{}\n", indent, inert_line(describe(item)));
  }
  if (items.size() > most_listed) {
    text += fmt::format("{}and {} more\n", indent, items.size() - most_listed);
  }
  return text;
}

std::string remarks_on(const Findings& findings, const Summary& summary) {
  std::string text = "\n";
  if (summary.median_decision_microseconds > 0) {
    text += fmt::format("The median selection took {}.\n",
                        duration_text(summary.median_decision_microseconds));
  }
  if (summary.harmless_faults > 0) {
    text += fmt::format("Not counted: {} that broke no test.\n",
                        counted(summary.harmless_faults, "fault"));
  }
  if (summary.flaky_tests > 0) {
    text += fmt::format("Not counted: {} whose failure a second run did not confirm.\n",
                        counted(summary.flaky_tests, "skipped test"));
  }
  if (!findings.left_out.empty()) {
    text += "Left out:\n" + list_of(findings.left_out, "  ", [](const LeftOut& one) {
              return fmt::format("{}: {}", one.title, one.cause);
            });
  }
  if (!summary.reasons.empty()) {
    text += "\nWhy a suite ran whole, and the cure:\n" +
            list_of(summary.reasons, "", [](const CommonReason& common) {
              const WholeReason& reason = common.reason;
              return fmt::format("{:>5}  {} {}: {}", common.trials, reason.code, reason.path,
                                 reason.cure);
            });
  }
  return text;
}

std::string account_of(const Trial& miss, const Findings& findings) {
  return fmt::format("\nMiss ({}): {}\n  It skips {} of {}:\n{}  To see it:\n{}",
                     name_of(miss.kind), inert_line(miss.title), miss.selected.missed.size(),
                     counted(miss.failing.size(), "failing test"),
                     list_of(miss.selected.missed, "    ", std::identity()),
                     list_of(reproduction_of(miss, findings), "    ", std::identity()));
}

}  // namespace

std::string write_text(const Findings& findings, const Summary& summary) {
  std::string text =
      headline_of(findings, summary) + table_of("testsift", summary, &Group::selected) +
      table_of("The file-level rule", summary, &Group::file_level) + remarks_on(findings, summary);
  for (const Trial* miss : summary.misses) text += account_of(*miss, findings);
  return text;
}

}  // namespace testsift::backtest
