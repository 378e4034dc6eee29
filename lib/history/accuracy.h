// How selections fared in the runs that ran everything anyway.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/history/history.h"

namespace testsift {

// A test that failed, and would have been skipped.
struct Miss {
  TestName test;          // The id is empty if the runner failed and named no test.
  bool is_flaky = false;  // It also passed on the same content.
};

// Sums over the tests that ran.
struct Workload {
  uint64_t tests = 0;
  uint64_t microseconds = 0;
  uint64_t selected_tests = 0;
  uint64_t selected_microseconds = 0;

  void add(const auto& more) {
    tests += more.tests;
    microseconds += more.microseconds;
    selected_tests += more.selected_tests;
    selected_microseconds += more.selected_microseconds;
  }
};

// All the measuring runs of one content, so that shards and retries make one sample.
struct Trial {
  uint64_t time = 0;  // Of its latest run.
  std::string commit;
  size_t runs = 0;
  Workload workload;
  size_t failures = 0;  // Distinct tests, without those that were failing already.
  std::vector<Miss> misses;

  // Otherwise nothing could have been missed, and its failures are not counted.
  [[nodiscard]] bool is_narrowed() const {
    return workload.selected_tests < workload.tests || !misses.empty();
  }
  // Whether the selection would have passed, though a test failed.
  [[nodiscard]] bool would_have_passed() const { return failures > 0 && misses.size() == failures; }
};

struct Accuracy {
  std::vector<Trial> trials;  // Oldest first. The rest are sums over them.
  size_t runs = 0;
  Workload workload;
  size_t failures = 0;
  size_t misses = 0;
  size_t narrowed_trials = 0;
  size_t failing_trials = 0;
  size_t trials_with_a_miss = 0;
  size_t trials_that_would_have_passed = 0;

  // With 95% confidence, no greater share of failing trials has a miss. Nothing before a failure.
  [[nodiscard]] std::optional<double> miss_rate_bound() const;
};

Accuracy accuracy_of(const History& history);

}  // namespace testsift
