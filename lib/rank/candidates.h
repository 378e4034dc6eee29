// The tests that a verdict runs, one by one.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/impact_map.h"
#include "lib/rank/signals.h"
#include "lib/select/verdict.h"

namespace testsift::rank {

struct Candidate {
  // A test of the map, or else whatever new tests this file, package or function holds.
  std::string id;
  std::optional<TestId> test;
  SuiteList suites;  // Positions in Verdict::suites.
  Reversal reversal = Reversal::not_tried;
  bool is_timed = false;
  bool file_has_changed = false;  // So its id may be out of date.
  uint32_t line = 0;              // Where its body starts, if that is known.
  std::string text;               // The start of its source. Cases after the first have none.

  [[nodiscard]] bool is_known() const { return test.has_value(); }
};

// Two lists of one length.
struct Candidates {
  std::vector<Candidate> tests;
  std::vector<Row> rows;

  [[nodiscard]] size_t size() const { return tests.size(); }
};

// In the order of their ids. Rows get their durations, their files and functions, and the signals
// that need no more than the verdict and the tests' records.
Candidates list_candidates(const Verdict& verdict, const ImpactMap& map, const Rules& rules);

// What may stand for a test, narrowest first: itself, its function, and its file or package.
std::array<std::string_view, 3> names_for(std::string_view id);

}  // namespace testsift::rank
