// Judges an edit by line evidence alone, for languages with no grammar.
#pragma once

#include <vector>

#include "lib/model/impact_map.h"
#include "lib/select/change.h"

namespace testsift {

// Whether tests, and nothing else, ran every replaced line and a neighbour of every insertion.
// Where the coverage gives function ranges, lines inside one that only tests ran count too, and
// lines outside them all do not.
bool only_tests_ran(const EditedLines& edit, const LineEvidence& evidence);

// The tests that ran any function around the edit. Empty if the coverage gives no function ranges.
std::vector<TestId> runners_of_edited_functions(const EditedLines& edit,
                                                const LineEvidence& evidence);

}  // namespace testsift
