// What `history` prints, as text and as JSON.
#pragma once

#include <span>
#include <string>

#include "lib/history/accuracy.h"
#include "lib/history/failing.h"
#include "lib/history/flaky.h"

namespace testsift {

struct RecentRuns {
  std::span<const StoredRun> runs;  // Oldest first.
  size_t total = 0;
  std::vector<FailingTest> failing;
};

std::string as_text(const RecentRuns& recent);
std::string as_text(const Accuracy& accuracy);
std::string as_text(std::span<const FlakyTest> tests);

std::string as_json(const RecentRuns& recent);
std::string as_json(const Accuracy& accuracy);
std::string as_json(std::span<const FlakyTest> tests);

// "tests/a.py::test_b (api)".
std::string text_of(const TestName& test);

// "skipped 76 of 89 tests, saved 4.2 s of 5.0 s (84%)".
std::string savings_of(const Workload& workload);

// In UTC: "2027-01-02T16:47:38Z".
std::string time_text(uint64_t unix_milliseconds);

}  // namespace testsift
