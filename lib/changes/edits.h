#pragma once

#include <vector>

#include "lib/changes/path_history.h"
#include "lib/model/rules.h"
#include "lib/select/change.h"

namespace testsift {

// What little can be said with no map.
std::vector<Change> list_changes(const ChangeSet& changes);

// Reads and parses the changed files, to learn how each differs from its measured version.
std::vector<Change> describe_changes(const ChangeSet& changes, const Repository& repository,
                                     const ImpactMap& map, const Rules& rules);

}  // namespace testsift
