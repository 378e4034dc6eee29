#include "lib/rank/replay.h"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "lib/backtest/journal.h"
#include "lib/backtest/scratch_tree.h"
#include "lib/base/numbers.h"
#include "lib/changes/select_tests.h"

namespace testsift::rank {
namespace {

using backtest::Trial;

Lesson start_lesson(const Trial& trial, const backtest::ScratchTree& scratch) {
  const std::string commit = trial.is_fault() ? trial.base : trial.commit;
  const std::string time =
      scratch.git({"show", "--no-patch", "--no-show-signature", "--format=%ct", commit, "--"});
  return {.time = leading_number<uint64_t>(time),
          .group = trial.is_fault() ? fmt::format("{}:{}", commit, trial.changed.front()) : commit};
}

TestResults results_of(const Trial& trial) {
  TestResults results;
  for (auto& [name, suite] : backtest::read_truth(trial.truth).suites) results.merge(suite.tests);
  return results;
}

}  // namespace

size_t learn_from_backtest(const fs::path& state, const Repository& repository, Rules rules,
                           RankRequest request,
                           const std::function<void(const std::string&)>& warn) {
  std::vector<Trial> trials = backtest::read_journal(state / "journal.jsonl");
  std::erase_if(trials, [](const Trial& trial) {
    return trial.failing.empty() || trial.only_breaks_loading || trial.map.empty() ||
           trial.changed.empty();
  });
  if (trials.empty()) return 0;

  rules.max_age_days = std::numeric_limits<double>::infinity();
  backtest::ScratchTree scratch(repository, trials.front().base, {});
  std::set<std::string> warnings;
  size_t count = 0;
  for (const Trial& trial : trials) {
    const std::string patch = read_file(trial.patch);
    scratch.check_out(trial.is_fault() ? backtest::Tree{trial.base, patch}
                                       : backtest::Tree{trial.commit});
    request.map_path = trial.map;
    const Verdict verdict =
        select_tests(scratch.repository(), rules, {.map_path = trial.map, .since = trial.base});
    // The history is later than the trials, so it must have no part in their signals.
    Ranking ranking = gather_signals(verdict, scratch.repository(), rules, History(), request);
    if (verdict.total == 0) {
      ranking.warnings.emplace_back(
          "warning: a map of the backtest cannot be used; run `testsift backtest` again");
    }
    for (const std::string& warning : ranking.warnings) {
      if (warnings.insert(warning).second) warn(warning);
    }
    Lesson lesson = start_lesson(trial, scratch);
    lesson.advisers = ranking.advisers;
    if (!fill_lesson(lesson, ranking.candidates, trial.failing, results_of(trial))) continue;
    keep_lesson(request.shelf, trial.base + patch, lesson);
    ++count;
  }
  return count;
}

}  // namespace testsift::rank
