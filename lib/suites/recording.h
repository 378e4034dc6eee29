// What `record` does between finding the suites and writing the map.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/git/repository.h"
#include "lib/model/snapshot.h"
#include "lib/suites/plan.h"
#include "lib/suites/side_by_side.h"

namespace testsift {

struct RecordingPlan {
  Plan plan;
  std::map<uint32_t, Evidence> carried;  // By suite, for those that are not recorded whole.
  std::vector<Reason> reasons;           // Why an update records some suite whole.
};

// Every suite's share of `part`.
RecordingPlan plan_recording(const Rules& rules, const Part& part);

// What has to run again for the map at `map_path` to describe `now`.
RecordingPlan plan_update(const Repository& repository, const Rules& rules, const Snapshot& now,
                          const fs::path& map_path);

// One Evidence for each of `suites`. If any cannot be recorded, throws Failure once all are done.
std::vector<Evidence> record_suites(const Workplace& place, const SuiteList& suites,
                                    RecordingPlan recording);

// Marks the files that differ as not measured. Throws Failure if the commit does.
void mark_edits_during_recording(std::vector<Evidence>& evidence, const Snapshot& before,
                                 const Snapshot& after);

}  // namespace testsift
