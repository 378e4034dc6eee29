#include <fmt/ranges.h>

#include <algorithm>

#include "formats/output/ranking.h"
#include "formats/output/wording.h"
#include "lib/base/log_text.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

using namespace rank;

constexpr size_t most_signals_shown = 3;

// Those that do the most for its place.
std::string strongest_signals(const Row& row) {
  const auto pull = [&](size_t signal) {
    return signal_table[signal].weight * row.signals[signal];
  };
  Order signals = listed_order(signal_count);
  std::ranges::stable_sort(signals, std::greater(), pull);
  std::vector<std::string_view> names;
  for (const uint32_t signal : std::span(signals).first(most_signals_shown)) {
    if (pull(signal) > 0) names.push_back(signal_table[signal].name);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string tier_line(const Split& split, const Candidates& candidates, bool blocks) {
  size_t tests = 0;
  uint64_t microseconds = 0;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (split.blocks[index] != blocks || !candidates.tests[index].is_known()) continue;
    ++tests;
    microseconds += candidates.rows[index].microseconds;
  }
  return counted(tests, "test") + (microseconds > 0 ? ", " + duration_text(microseconds) : "");
}

std::string recall_line(const Recall& recall) {
  if (recall.lessons == 0)
    return "not measured here yet: `testsift backtest` and then `testsift train` measure it";
  return fmt::format("{:.1f}%: this budget catches {} of the {} on record",
                     100.0 * recall.caught / recall.lessons, recall.caught,
                     counted(recall.lessons, "faulty change"));
}

std::string table_of(const Comparison& comparison) {
  const Grade& runner = comparison.grades.front();
  const auto percent = [&](size_t count) {
    return fmt::format("{:7.1f}%", 100.0 * count / runner.waits.size());
  };
  std::string text = fmt::format(
      "{:<36}{:>8}", fmt::format("{}: {}", comparison.name, counted(runner.waits.size(), "lesson")),
      "wait");
  for (const double share : graded_budgets) text += fmt::format("  at {:.0f}%", share * 100);
  text += '\n';
  for (const Grade& each : comparison.grades) {
    text += fmt::format("  {:<34}{:8.3f}", each.name,
                        static_cast<double>(each.total_wait()) / runner.total_wait());
    for (const size_t caught : each.caught) text += percent(caught);
    text += '\n';
  }
  return text + '\n';
}

std::string conclusion_of(const Training& training) {
  const std::string lessons =
      fmt::format("{} earlier and {} later", training.earlier_lessons, training.later_lessons);
  switch (training.result) {
    case Training::Result::too_few_lessons:
      return fmt::format(
          "No model was trained. It takes {} lessons to learn from and {} later ones to test "
          "on, and there are {}. `testsift backtest` makes more.",
          Training::fewest_to_learn_from, Training::fewest_to_test_on, lessons);
    case Training::Result::no_companion:
      return "No model was trained: install testsift-companion beside testsift.";
    case Training::Result::model_lost:
      return "The model did not beat the default order on the later lessons, so it is not used.";
    case Training::Result::model_won:
      break;
  }
  return "The model beat the default order on the later lessons, so `rank` and `run` now use it.";
}

}  // namespace

std::vector<std::string> lines_for(const Split& split, const Ranking& ranking,
                                   const Verdict& verdict) {
  return {"budget", "  blocking  " + tier_line(split, ranking.candidates, true),
          "  deferred  " + tier_line(split, ranking.candidates, false) +
              ", which a run with no budget must still pass",
          fmt::format("  skipped   {}, which the change cannot break",
                      counted(count_skipped(verdict, ranking), "test")),
          "  recall    " + recall_line(split.recall)};
}

std::string text_of(const Ranking& ranking, const std::optional<Split>& split,
                    const Verdict& verdict) {
  std::string text = fmt::format("{}, in the {} order\n\n", inert_line(headline_of(verdict)),
                                 ranking.model ? "model's" : "default");
  size_t place = 0;
  for (const uint32_t index : ranking.order) {
    const Candidate& test = ranking.candidates.tests[index];
    const Row& row = ranking.candidates.rows[index];
    const std::string_view tier = !split ? "" : split->blocks[index] ? "blocking  " : "deferred  ";
    const std::string signals = strongest_signals(row);
    text += fmt::format("{:>5}  {}{:>8}  {}{}{}\n", ++place, tier,
                        test.is_timed ? duration_text(row.microseconds) : "", inert_line(test.id),
                        test.is_known() ? "" : " (what is new in it)",
                        signals.empty() ? "" : "  <- " + signals);
  }
  if (split) text += fmt::format("\n{}\n", fmt::join(lines_for(*split, ranking, verdict), "\n"));
  return text;
}

std::string text_of(const Training& training) {
  std::string text;
  for (const Comparison& comparison : training.comparisons) text += table_of(comparison);
  if (!text.empty()) {
    text +=
        "wait: the time to the first failure, against the runner's order.\n"
        "at N%: the faulty changes caught with that budget.\n\n";
  }
  return text + conclusion_of(training) + '\n';
}

}  // namespace testsift
