#pragma once

#include "lib/rank/protocol.h"

namespace testsift::rank {

// Asks only for texts that the cache lacks. Each batch is cached as it comes, so a call that times
// out still brings the next one nearer.
std::vector<float> embed_and_compare(const EmbedRequest& request);

}  // namespace testsift::rank
