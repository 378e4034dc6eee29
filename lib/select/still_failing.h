// A test that failed keeps running until it passes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/select/change.h"
#include "lib/select/reason.h"

namespace testsift {

class ImpactMap;
class Selection;

struct FailedTest {
  std::string id;
  bool seems_gone = false;  // Its file has run without it since.
};

// What the run history has to say about a selection.
struct PastFailures {
  std::vector<FailedTest> tests;
  std::optional<Reason> problem;  // Why they are unknown, in which case everything runs.
};

// Adds each test that the map vouches for. One that may be new, renamed or deleted cannot be named
// to a runner, so its file or package runs instead, if there is one. Returns how many are covered.
size_t add_still_failing(std::span<const FailedTest> tests, std::span<const Change> changes,
                         const ImpactMap& map, Selection& selection);

}  // namespace testsift
