// `record --update`: the old map speaks for the tests that a change cannot reach.
#pragma once

#include <functional>
#include <vector>

#include "lib/git/repository.h"
#include "lib/model/impact_map.h"
#include "lib/model/snapshot.h"

namespace testsift {

using TestFilter = std::function<bool(std::string_view id)>;

// The map's recordings, in the line numbers of `now`, which is checked out. Tests whose file
// is gone are left out.
std::vector<Evidence> carry_forward(const ImpactMap& map, const Repository& repository,
                                    const Snapshot& now);

// A copy of the log without the tests that `keeps` turns down.
EvidenceLog with_tests(const EvidenceLog& log, const TestFilter& keeps, const TestFilter& exists);

}  // namespace testsift
