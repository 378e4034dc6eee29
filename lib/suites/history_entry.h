// Turns a verdict, and what the tests then did, into an entry of the history.
#pragma once

#include <optional>

#include "lib/history/history.h"
#include "lib/record/driver.h"
#include "lib/select/still_failing.h"
#include "lib/select/verdict.h"

namespace testsift {

PastSelection selection_of(const Verdict& verdict);

struct SuiteResults {
  const Suite& suite;
  PastSuite::Extent extent = PastSuite::Extent::left_out;
  std::optional<Part> selected;  // Nothing if the selection would not have started it.
  RunReport report;
  std::vector<std::string> quarantined;  // Those of its failed tests that are.
};

// Adds the suite's counts, failures and results. `past` is what the selection was made with.
void add_suite(NewRun& entry, const SuiteResults& suite, const PastFailures& past);

}  // namespace testsift
