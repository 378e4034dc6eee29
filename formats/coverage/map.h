#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/model/evidence.h"
#include "lib/model/impact_map.h"
#include "lib/model/snapshot.h"

namespace testsift {

// What a map was built from, one Evidence per batch, with one log each. Merging it again gives
// the same map. Throws as ImpactMap's accessors do.
std::vector<Evidence> evidence_of(const ImpactMap& map, const std::filesystem::path& repository,
                                  const std::string& label);

// What the map at `path` holds of suites other than `suite`, if it is usable and of this commit.
std::vector<Evidence> evidence_of_other_suites(const std::filesystem::path& path,
                                               const std::string& suite, const Snapshot& snapshot);

}  // namespace testsift
