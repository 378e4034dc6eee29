// What the map knows about one file or one test, and what the current change makes of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/impact_map.h"
#include "lib/select/verdict.h"

namespace testsift {

// "ran", "opened" or "loaded".
std::string_view describe_touches(uint8_t touches);

struct Tie {
  std::string name;      // A test, or a file.
  std::string_view how;  // From `describe_touches`.
};

struct FileExplanation {
  std::string path;
  bool is_mapped = false;
  std::vector<Tie> tests;
  std::vector<std::string> importers;
  bool ran_outside_tests = false;
  bool is_changed = false;  // If not, `effect` is that of changing it throughout.
  ChangeVerdict effect;
};

// Leaves `is_changed` and `effect` to the caller.
FileExplanation explain_file(const ImpactMap& map, const std::string& path);

struct TestExplanation {
  struct Cause {
    Reason reason;
    std::optional<EditKind> edit;
    std::vector<std::string> chain;
  };

  std::string id;
  size_t test_count = 0;  // An id may stand for a file's tests, or for a function's parameters.
  TestResult result;
  std::vector<Tie> files;
  std::vector<Cause> causes;  // Why the current change selects it. Empty if it is skipped.
};

// `verdict` has routes. Throws Failure, with the nearest id, if there is no such test.
TestExplanation explain_test(const ImpactMap& map, const std::string& id, const Verdict& verdict);

}  // namespace testsift
