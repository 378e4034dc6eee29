#include "cmd/run_ranking.h"

#include <fmt/ranges.h>

#include <ctime>

#include "cmd/terminal.h"
#include "formats/output/ranking.h"
#include "lib/base/lists.h"
#include "lib/rank/schedule.h"

namespace testsift {

RunRanking::RunRanking(const Workspace& workspace, const Rules& rules, const RunOptions& options)
    : repository_(&workspace.repository()),
      rules_(&rules),
      options_(&options),
      budget_(rank::parse_budget(options.budget)),
      request_{.map_path = workspace.map_to_read(),
               .endpoints = rank::take_endpoints_from_environment(),
               .shelf = rank::Shelf(repository_->root())} {}

void RunRanking::arrange(Plan& plan, const Verdict& verdict, const RunRecord& record) {
  const bool reorders = options_->order != "runner";
  if (reorders || budget_) {
    ranking_ = rank_tests(verdict, *repository_, *rules_, record.past().history, request_);
    for (const std::string& warning : ranking_.warnings) print_note(warning);
  }
  if (record.kind() != RunKind::selective) return;

  if (budget_ && ranking_.order.empty() && verdict.runs_everything) {
    print_note("warning: without a usable map the budget cannot be kept, so every test runs");
  } else if (budget_) {
    const rank::Split split = split_by(*budget_, ranking_, request_.shelf);
    defer(plan, ranking_, split);
    budget_lines_ = lines_for(split, ranking_, verdict);
  }
  for (std::optional<Part>& part : plan.parts) {
    if (part) part->fails_fast = options_->fail_fast;
  }
  if (!reorders) return;
  for (const std::string& note :
       put_in_order(plan, ranking_, *rules_, options_->order == "ranked")) {
    print_note(note);
  }
}

void RunRanking::finish(const SuiteRuns& runs, const RunRecord& record) const {
  if (!budget_lines_.empty()) print_note(budget_lines_);
  TestResults results;
  std::vector<std::string> failed;
  for (const auto& [suite, run] : runs) {
    if (run.is_cut_short()) return;
    for (const auto& [id, result] : run.run.report.results) {
      results.emplace(id, result);
      if (is_failure(result.outcome) && !holds(run.quarantined, id)) failed.push_back(id);
    }
  }
  if (failed.empty()) return;
  rank::Lesson lesson{.time = static_cast<uint64_t>(std::time(nullptr)),
                      .group = record.commit(),
                      .advisers = ranking_.advisers};
  try {
    if (!fill_lesson(lesson, ranking_.candidates, failed, results)) return;
    keep_lesson(request_.shelf, fmt::format("{} {}", lesson.group, failed), lesson);
  } catch (const std::exception& error) {
    print_note(fmt::format("warning: ranking cannot learn from this run: {}", error.what()));
  }
}

}  // namespace testsift
