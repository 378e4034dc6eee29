#pragma once

#include <map>
#include <optional>

#include "lib/suites/checked_run.h"
#include "lib/suites/plan.h"
#include "lib/suites/run_policy.h"
#include "lib/suites/side_by_side.h"

namespace testsift {

// What `run` made of one suite.
struct SuiteRun {
  bool was_narrowed = false;
  bool has_deferred = false;  // A budget left selected tests out.
  bool was_stopped = false;   // By its own first failure, or by another suite's before it began.
  std::optional<Attempt> attempt;  // Nothing if it was not started.
  CheckedRun run;
  std::vector<std::string> quarantined;  // Those of its failed tests that are.

  [[nodiscard]] bool has_failed() const { return run.report.status != 0; }
  [[nodiscard]] bool is_cut_short() const { return has_deferred || was_stopped; }
  [[nodiscard]] bool could_not_run() const { return attempt && attempt->failure; }
};

// By position in Rules::suites.
using SuiteRuns = std::map<uint32_t, SuiteRun>;

// Starts those of `suites` that the plan has work for, and returns an entry for each of `suites`.
SuiteRuns run_suites(const Workplace& place, const SuiteList& suites, const Plan& plan,
                     const Arguments& forwarded, const Quarantine& quarantine);

}  // namespace testsift
