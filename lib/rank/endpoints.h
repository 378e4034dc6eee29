// Where the advisers are. Only the environment can say: a config file comes with the pull request
// that it judges, and could send the key and the source wherever its author liked.
#pragma once

#include <string>

#include "lib/rank/protocol.h"

namespace testsift::rank {

// One with no URL is off.
struct Endpoints {
  Endpoint embeddings;
  Endpoint chat;
};

// Also removes the keys from the environment, so that no test or other child inherits them.
Endpoints take_endpoints_from_environment();

}  // namespace testsift::rank
