#pragma once

#include <filesystem>

#include "lib/model/impact_map.h"

namespace testsift {

// Reads the header and no more. Throws UnusableMap.
ImpactMap open_map(const std::filesystem::path& path);

// Whether the file says that it is a map, of any schema and in any state.
bool looks_like_map(const std::filesystem::path& path);

}  // namespace testsift
