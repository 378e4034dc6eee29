// What a change to each file of a map would cost.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "lib/base/progress.h"
#include "lib/model/impact_map.h"
#include "lib/model/rules.h"
#include "lib/report/test_sets.h"
#include "lib/select/reason.h"

namespace testsift {

struct FileImpact {
  Reason reason;          // How a change throughout is judged. Its path is the file's.
  uint32_t selected = 0;  // What that change selects, with all of each suite that it runs whole.
  size_t unmapped = 0;    // Test files that it selects too, and that the map lacks.
  std::map<std::string_view, uint32_t> ties;  // The tests that "ran", "opened" or "loaded" it.
};

// Its views last as long as the map.
struct Impact {
  std::vector<TestRecord> tests;
  std::vector<FileImpact> files;  // In path order.
  TestSets sets;                  // What the numbers in `files` refer to.
};

// Leaves out the tests that join every selection, as they are no one file's cost.
Impact measure_impact(const ImpactMap& map, const Rules& rules, const ProgressListener& listener);

}  // namespace testsift
