// Holds a selection against the truth. No I/O.
#pragma once

#include <string>
#include <vector>

#include "lib/backtest/trial.h"
#include "lib/backtest/truth.h"
#include "lib/model/impact_map.h"
#include "lib/suites/plan.h"

namespace testsift::backtest {

// Something that fails after a change and did not before it.
struct Breakage {
  uint32_t suite = 0;
  std::string id;  // Empty for the suite itself, where the runner blames no test.
  bool is_load_error = false;
  bool has_no_tests = false;  // Then starting the suite at all shows it.

  bool operator==(const Breakage&) const = default;
  [[nodiscard]] bool is_unexplained() const { return id.empty() && !is_load_error; }
  [[nodiscard]] std::string name(const Rules& rules) const;
};

std::vector<Breakage> breakages_between(const Truth& before, const Truth& after,
                                        const Rules& rules);

// Whether running the plan runs what is broken.
bool shows(const Plan& plan, const Breakage& breakage, const Rules& rules);

// `tests` are those to count, with their durations.
Score score_of(const Plan& plan, const Truth& tests, const std::vector<Breakage>& breakages,
               const Rules& rules);

Plan plan_everything(const Rules& rules);

// The plain file-level rule: the tests that ran or opened a changed file, changed test files, and
// everything for a file that is tied to no test and is not ignored.
Plan plan_by_files(const std::vector<std::string>& changed, const ImpactMap& map,
                   const Rules& rules);

// The reasons to run a suite whole, each with its cure.
std::vector<WholeReason> whole_reasons(const Verdict& verdict);

}  // namespace testsift::backtest
