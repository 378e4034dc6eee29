// Replays commits and seeds faults, to measure the selection against full runs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/backtest/trial.h"
#include "lib/git/repository.h"
#include "lib/model/rules.h"

namespace testsift::backtest {

struct Request {
  std::string head = "HEAD";
  size_t commits = 20;
  size_t faults = 30;  // That make a test fail by running it.
  size_t map_age = 0;  // Commits between the map and each change's base.
  uint64_t seed = 1;
  bool no_merges = false;
  bool keeps_maps = false;
  std::vector<std::string> paths;  // Git pathspecs, from the root. Empty for all.
  std::vector<std::string> links;
  fs::path state;  // Absolute.
};

// `tell` gets a line of progress at each step. It changes this process's environment, and no other
// thread may be running. Throws Failure.
Findings run(const Repository& repository, Rules rules, const Request& request,
             const std::function<void(const std::string&)>& tell);

}  // namespace testsift::backtest
