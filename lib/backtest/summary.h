// The figures of a backtest.
#pragma once

#include <string>
#include <vector>

#include "lib/backtest/trial.h"

namespace testsift::backtest {

// From 0 to 1.
struct Share {
  double mean = 0;
  double median = 0;
};

// Of one rule, over one group of trials.
struct Figures {
  size_t missed_tests = 0;
  size_t trials_with_miss = 0;
  size_t gone_green = 0;
  size_t ran_everything = 0;
  Share tests;
  Share time;
};

struct Group {
  std::string key;
  std::string label;
  size_t trials = 0;
  size_t failing_tests = 0;
  Figures selected;
  Figures file_level;
};

struct CommonReason {
  WholeReason reason;
  size_t trials = 0;
};

struct Summary {
  // Commits without and with a file under `always_run`, and all; then the faults that broke a
  // test, together and by kind.
  std::vector<Group> groups;
  size_t harmless_faults = 0;
  size_t flaky_tests = 0;
  uint64_t median_decision_microseconds = 0;
  std::vector<CommonReason> reasons;  // The commonest first.
  std::vector<const Trial*> misses;
};

Summary summarise(const std::vector<Trial>& trials);

// Shell commands that show a miss in a new clone.
std::vector<std::string> reproduction_of(const Trial& trial, const Findings& findings);

}  // namespace testsift::backtest
