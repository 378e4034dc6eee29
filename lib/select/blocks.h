// Narrows an edit of function bodies to blocks, in languages whose names are not followed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lib/model/impact_map.h"
#include "lib/select/change.h"

namespace testsift {

// The tests that ran the innermost block around each difference, or the nearest around that which
// any test ran. Nothing if an edit may act on code outside its block.
std::optional<std::vector<TestId>> runners_of_edited_blocks(const Statements& measured,
                                                            std::span<const Revision> revisions,
                                                            const LineEvidence& evidence);

}  // namespace testsift
