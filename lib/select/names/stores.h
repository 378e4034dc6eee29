#pragma once

#include <vector>

#include "lib/select/names/sources.h"

namespace testsift {

// The variables and members in which an outermost function may leave something for later code.
std::vector<Mention> stores_of(const SourceFile& file, uint32_t function, Sources& sources);

}  // namespace testsift
