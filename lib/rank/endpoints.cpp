#include "lib/rank/endpoints.h"

#include <algorithm>
#include <cstdlib>

#include "lib/base/numbers.h"

namespace testsift::rank {
namespace {

constexpr double usual_seconds = 20;
constexpr double most_seconds = 86'400;

std::string value_of(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value != nullptr ? value : "";
}

Endpoint take_endpoint(const std::string& prefix) {
  const std::string timeout = value_of("TESTSIFT_ADVISER_TIMEOUT");
  const double seconds = timeout.empty() ? usual_seconds : leading_number<double>(timeout);
  Endpoint endpoint{value_of(prefix + "URL"), value_of(prefix + "MODEL"), value_of(prefix + "KEY")};
  if (seconds > 0) endpoint.milliseconds = std::min(seconds, most_seconds) * 1000;
  unsetenv((prefix + "KEY").c_str());
  return endpoint;
}

}  // namespace

Endpoints take_endpoints_from_environment() {
  return {take_endpoint("TESTSIFT_EMBED_"), take_endpoint("TESTSIFT_CHAT_")};
}

}  // namespace testsift::rank
