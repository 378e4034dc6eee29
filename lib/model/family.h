#pragma once

#include <cstdint>
#include <string_view>

namespace testsift {

// Languages whose files can import each other. Maps store the numbers, so only append.
enum class Family : uint8_t { none, python, javascript, go, ruby, java, rust, c };

inline constexpr uint8_t family_count = static_cast<uint8_t>(Family::c) + 1;

inline bool is_jvm_source(std::string_view path) {
  return path.ends_with(".java") || path.ends_with(".kt") || path.ends_with(".groovy") ||
         path.ends_with(".scala");
}

}  // namespace testsift
