#pragma once

#include <span>
#include <string>
#include <string_view>

namespace testsift {

// The name that takes the fewest edits to reach from `typed`. `names` is not empty.
const std::string& nearest_name(std::string_view typed, std::span<const std::string> names);

}  // namespace testsift
