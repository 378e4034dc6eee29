// What a division of the tests rests on. Jobs do not talk to each other, so each must work out the
// same division alone. The basis therefore holds only what follows from the commit and the map, and
// none of what drifts between jobs: the live run history, the clock and untracked files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/changes/select_tests.h"
#include "lib/history/run.h"
#include "lib/record/checkout.h"

namespace testsift {

struct KnownTest {
  std::string id;
  SuiteList suites;  // Empty if none is known to run it.
  std::optional<uint64_t> microseconds;
};

struct Basis {
  Rules rules;
  Checkout tracked;
  Verdict verdict;  // The real one selects at least this.
  std::optional<uint32_t> only_suite;
  std::vector<KnownTest> tests;
  std::string key;  // Jobs with the same key and the same options divide alike.
};

using Durations = std::map<TestName, uint64_t>;

// `durations` outrank the map's, and must be the same in every job. Throws Failure where
// select_tests does.
Basis read_basis(const Repository& repository, Rules rules, const SelectRequest& request,
                 const Durations& durations);

}  // namespace testsift
