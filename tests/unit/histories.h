// Small histories for tests.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "lib/history/history.h"

namespace testsift {

using Outcomes = std::vector<std::pair<std::string, Outcome>>;

// A run of the suite "unit", whose failures were all selected.
inline NewRun run_of(const Outcomes& outcomes, std::string content = "content") {
  NewRun entry{{.content = std::move(content), .suites = {{"unit", PastSuite::Extent::part}}}};
  for (const auto& [id, outcome] : outcomes) {
    entry.results.push_back({{"unit", id}, outcome});
    if (is_failure(outcome)) entry.run.failures.push_back({{"unit", id}});
  }
  return entry;
}

// The runs, one after another.
inline History history_of(std::vector<NewRun> entries) {
  std::vector<StoredRun> runs;
  for (NewRun& entry : entries) {
    entry.run.time = runs.size();
    entry.run.key = std::to_string(runs.size());
    runs.push_back(StoredRun::pack(std::move(entry)));
  }
  History history;
  history.add(std::move(runs));
  return history;
}

}  // namespace testsift
