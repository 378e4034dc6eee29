#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stop_token>

#include "lib/base/failure.h"
#include "lib/model/suites.h"
#include "lib/record/driver.h"

namespace testsift {

// What the suites of one command have in common.
struct Workplace {
  const Checkout& checkout;
  const Rules& rules;
  int console = -1;  // Where the runners' output goes.
  size_t jobs = 0;   // How many suites may be at work at once. 0 leaves it to the machine.
};

struct Attempt {
  uint64_t microseconds = 0;
  std::optional<Failure> failure;
};

// Without its scratch folder and console.
Job job_for(const Checkout& checkout, const Rules& rules, const Suite& suite);

// Calls `work(suite, driver, job)` for each of `suites`, whatever happens to the others.
// A suite that works alone writes straight to the console. Otherwise its output is held back and
// appears in one piece when it is done. Throws Failure after Ctrl-C.
// After `stop`, no more suites start, and those that did not have no attempt.
std::map<uint32_t, Attempt> work_side_by_side(
    const Workplace& place, const SuiteList& suites,
    const std::function<void(uint32_t, const Driver&, const Job&)>& work,
    const std::stop_token& stop = {});

}  // namespace testsift
