#pragma once

#include <span>

#include "lib/changes/path_history.h"
#include "lib/model/rules.h"
#include "lib/select/change.h"

namespace testsift {

// Finds who imports each new source file, by linking the tree as it is now. A new file can join
// a package, fall under a glob or shadow a module, so its importers need not have changed.
// With imported coverage this is left undone, as nothing shows what else loads such a file.
void find_arrivals(std::span<Change> described, const ChangeSet& changes,
                   const Repository& repository, const ImpactMap& map, const Rules& rules);

}  // namespace testsift
