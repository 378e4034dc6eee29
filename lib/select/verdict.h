// The one result that every output renders.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/model/suites.h"
#include "lib/select/change.h"
#include "lib/select/reason.h"

namespace testsift {

// A test to run, or a file or package whose tests all run.
struct Pick {
  std::string id;
  Code code = Code::reach;  // The first reason for it.
  Family family = Family::none;
  bool names_container = false;
  std::string runner;  // Empty if only its family tells.
  SuiteList suites;    // Positions in Verdict::suites. Empty if it could be any one's.
};

// Tests that a change selects by one chain of imports.
struct Route {
  std::vector<std::string> chain;  // From the changed file to the test, or to a file it touched.
  std::vector<std::string> tests;
};

struct ChangeVerdict {
  Reason reason;  // Its path is the changed one.
  EditKind edit = EditKind::throughout;
  bool is_drift = false;
  bool is_generated = false;
  size_t test_count = 0;
  std::vector<Route> routes;  // Only if asked for.
};

struct SuiteVerdict {
  std::string name;
  std::string runner;
  bool runs_whole = false;
  size_t test_count = 0;  // In the map.
};

struct Verdict {
  bool runs_everything = false;  // Or, with suites, at least one of them whole.
  std::vector<Pick> picks;       // Sorted. With `runs_everything`, those of the other suites.
  size_t selected = 0;           // Tests, where a container counts as all that it is known to hold.
  size_t total = 0;
  uint64_t selected_microseconds = 0;
  uint64_t total_microseconds = 0;  // 0 if the map has no durations.
  bool ids_may_have_changed = false;
  std::vector<Reason> reasons;  // Those to run whole come first.
  std::vector<ChangeVerdict> changes;
  std::vector<SuiteVerdict> suites;
  std::optional<uint32_t> only_suite;  // The rest of the verdict is about this one alone.
};

}  // namespace testsift
