#pragma once

#include "lib/rank/protocol.h"

namespace testsift::rank {

std::string complete_chat(const ChatRequest& request);

}  // namespace testsift::rank
