// What the config and the history add to a run: full runs as a backstop, and quarantine.
#pragma once

#include <set>
#include <string>

#include "lib/history/history.h"
#include "lib/model/suites.h"

namespace testsift {

// Whether "full_suite_every" makes `next` a full run.
bool is_backstop_due(const Run& next, const History& history, const Rules& rules,
                     const SuiteList& suites);

// The tests whose failure does not fail a run.
class Quarantine {
 public:
  Quarantine(const Rules& rules, const History& history);

  [[nodiscard]] bool holds(const Suite& suite, const std::string& id) const;

 private:
  const Patterns* listed_;
  std::set<TestName> flaky_;
};

}  // namespace testsift
