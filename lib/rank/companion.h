// Calls testsift-companion, the optional program that holds the model and HTTP libraries. It is
// looked for beside this program only, so that no checkout can supply one.
#pragma once

#include <string>
#include <string_view>

#include "lib/base/bytes.h"
#include "lib/rank/protocol.h"

namespace testsift::rank {

bool has_companion();

// Both throw Failure.
std::string run_companion(std::string_view task, std::string request);

template <typename Request>
typename Request::Answer ask_companion(const Request& request) {
  return decoded<typename Request::Answer>(run_companion(Request::task, encoded(request)));
}

}  // namespace testsift::rank
