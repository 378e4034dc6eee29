// How a `run` gets into the history.
#pragma once

#include "cmd/commands.h"
#include "lib/history/past.h"
#include "lib/suites/run_suites.h"
#include "lib/suites/tested_tree.h"

namespace testsift {

// Made before the tests begin, when the files are as they will be tested.
class RunRecord {
 public:
  RunRecord(const Workspace& workspace, const Rules& rules, const SuiteList& suites,
            const RunOptions& options, Shard shard);

  [[nodiscard]] const Past& past() const { return past_; }
  [[nodiscard]] const std::string& commit() const { return run_.commit; }
  [[nodiscard]] RunKind kind() const { return run_.kind; }

  // Says what a measuring run found, and appends the run. Trouble with that is only a warning.
  void finish(const Verdict& verdict, const Plan& selected, const SuiteRuns& runs) const;

 private:
  [[nodiscard]] NewRun entry_for(const Plan& selected, const SuiteRuns& runs) const;

  const Rules* rules_;
  fs::path path_;
  TestedTree tree_;
  Past past_;
  Run run_;
};

}  // namespace testsift
