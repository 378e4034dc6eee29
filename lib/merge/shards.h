#pragma once

#include <span>

#include "lib/model/evidence.h"

namespace testsift {

// Marks the shards of each recording as whole. Throws Failure unless they are all there.
void join_shards(std::span<Evidence> evidence);

}  // namespace testsift
