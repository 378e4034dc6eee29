#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lib/model/evidence.h"
#include "lib/model/impact_map.h"

namespace testsift {

// What a map was built from, one Evidence per batch, with one log each. Merging it again gives
// the same map. Throws as ImpactMap's accessors do.
std::vector<Evidence> evidence_of(const ImpactMap& map, const std::filesystem::path& repository,
                                  const std::string& label);

}  // namespace testsift
