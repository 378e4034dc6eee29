// All that `report` shows, as one value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lib/history/accuracy.h"
#include "lib/history/flaky.h"
#include "lib/history/history.h"
#include "lib/report/impact.h"
#include "lib/select/verdict.h"

namespace testsift {

// Its views last as long as the map.
struct ReportContent {
  MapHeader header;
  Impact impact;
  std::optional<std::vector<std::string>> untested;  // Nothing if the map has no coverage.
  std::optional<Verdict> verdict;                    // Of the checkout's change.
  std::optional<Run> last_run;                       // The latest that made a selection.
  size_t runs = 0;
  Accuracy accuracy;
  std::vector<FlakyTest> flaky;
};

// Leaves `verdict` to the caller. A test with no duration in the map takes the history's.
ReportContent gather_report(const ImpactMap& map, const Rules& rules, const History& history,
                            const ProgressListener& listener);

}  // namespace testsift
