// A test is flaky if it has both passed and failed on the same content, in the same variant and
// with the same arguments. A test that a change broke fails every time, and so never is.
#pragma once

#include <vector>

#include "lib/history/history.h"

namespace testsift {

struct FlakyTest {
  static constexpr size_t broken_after = 3;

  TestName test;
  size_t runs = 0;      // On content that it is known to be able to pass on.
  size_t failures = 0;  // Among those.
  size_t contents = 0;  // How many contents it has both passed and failed on.
  uint64_t last_failure_time = 0;
  size_t failures_in_a_row = 0;  // Of any kind, up to its latest run.

  // How often it fails on good code.
  [[nodiscard]] double score() const { return static_cast<double>(failures) / runs; }
  [[nodiscard]] bool is_broken() const { return failures_in_a_row >= broken_after; }
};

// The highest score first.
std::vector<FlakyTest> flaky_tests(const History& history);

}  // namespace testsift
