// The tests that failed and have not passed since.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/history/history.h"

namespace testsift {

struct FailingTest {
  std::string variant;  // Only a pass in the same one counts.
  TestName test;
  uint64_t time = 0;  // Of its latest failure.
  // A later run should have reported it and did not: it was deleted, renamed or filtered out.
  bool seems_gone = false;

  bool operator==(const FailingTest&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.variant, self.test, self.time, self.seems_gone);
  }
};

// What is failing after `runs`, if `before` was after the first `known` of them. Sorted by variant
// and test. A run without its results is passed over, since what it cleared is unknown.
std::vector<FailingTest> failing_after(std::span<const StoredRun> runs, size_t known = 0,
                                       std::vector<FailingTest> before = {});

}  // namespace testsift
