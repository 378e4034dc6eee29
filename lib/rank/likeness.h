#pragma once

#include <span>

#include "lib/rank/candidates.h"
#include "lib/rank/diff.h"

namespace testsift::rank {

// Compares the words of the edit with each test's file name, name and source. A word counts for
// more the fewer of these tests have it.
void add_word_signals(Candidates& candidates, std::span<const FileDiff> diff);

}  // namespace testsift::rank
