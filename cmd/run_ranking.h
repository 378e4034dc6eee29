// What ranking does for a `run`, and what it learns from one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/commands.h"
#include "cmd/run_record.h"
#include "lib/rank/ranking.h"

namespace testsift {

class RunRanking {
 public:
  // Takes the advisers' keys out of the environment, so no other thread may be running.
  RunRanking(const Workspace& workspace, const Rules& rules, const RunOptions& options);

  // Orders the plan, and applies the budget. A run that measures the selection is left as it is.
  void arrange(Plan& plan, const Verdict& verdict, const RunRecord& record);

  // Says what the budget left out. Keeps a lesson if the whole selection ran and a test failed.
  void finish(const SuiteRuns& runs, const RunRecord& record) const;

 private:
  const Repository* repository_;
  const Rules* rules_;
  const RunOptions* options_;
  std::optional<rank::Budget> budget_;
  rank::RankRequest request_;
  rank::Ranking ranking_;
  std::vector<std::string> budget_lines_;
};

}  // namespace testsift
