// What a full run of every suite said about one tree. No selection rule has a part in it.
#pragma once

#include <map>
#include <string>

#include "lib/backtest/watch.h"
#include "lib/record/test_results.h"

namespace testsift::backtest {

struct SuiteTruth {
  bool is_red = false;  // The runner said so, whether or not it blamed a test.
  TestResults tests;
};

struct Truth {
  std::map<std::string, SuiteTruth> suites;  // By name.
  Usage usage;
  std::string problem;  // Why the run gave no verdict, if it did not.
  std::string cure;
};

}  // namespace testsift::backtest
