#pragma once

#include <cstdint>

namespace testsift {

// Languages whose files can import each other. Maps store the numbers, so only append.
enum class Family : uint8_t { none, python, javascript, go, ruby, java, rust, c };

inline constexpr uint8_t family_count = static_cast<uint8_t>(Family::c) + 1;

}  // namespace testsift
