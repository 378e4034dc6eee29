#pragma once

#include <span>

#include "lib/rank/candidates.h"
#include "lib/rank/diff.h"

namespace testsift::rank {

// Finds each test in its file, which gives its line and whether the change edits it. Only the
// likeliest few hundred files are read for their text. Then lists the tests in source order, which
// is how most runners take them.
void add_test_texts(Candidates& candidates, std::span<const FileDiff> diff, const ImpactMap& map,
                    const Repository& repository);

}  // namespace testsift::rank
