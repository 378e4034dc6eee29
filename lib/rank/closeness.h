// The signals that come from the map: what a test ran of the edit, and how near its imports come.
#pragma once

#include <span>

#include "lib/rank/candidates.h"
#include "lib/rank/diff.h"

namespace testsift::rank {

// Drift has passed the base branch's tests, so it counts for this much of an edit.
inline constexpr float drift_weight = 0.25F;

// Also groups the rows by `path`.
void add_line_signals(Candidates& candidates, std::span<const FileDiff> diff, const ImpactMap& map);

void add_import_signals(Candidates& candidates, std::span<const FileDiff> diff,
                        const ImpactMap& map);

}  // namespace testsift::rank
