#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace testsift {

// Empty if there is no such member, or it is no string.
inline std::string text_at(const nlohmann::json& parent, const char* key) {
  const auto found = parent.find(key);
  return found != parent.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace testsift
