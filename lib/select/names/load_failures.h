// Who would notice if a module raised when it is imported. A test file that imports it then fails
// as a whole, and running any one of its tests shows that.
#pragma once

#include <set>

#include "lib/select/names/sources.h"
#include "lib/select/reach.h"

namespace testsift {

void add_load_failures(const std::set<NodeId>& modules, Sources& sources, Haul& haul);

}  // namespace testsift
