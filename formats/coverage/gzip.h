#pragma once

#include <functional>
#include <string_view>

namespace testsift {

inline bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B");
}

// Passes on the unpacked bytes a piece at a time. Throws Failure, naming `label`, after the last
// sound piece of a damaged file, and soon after the start of one that grows as no report does.
void gunzip(std::string_view packed, std::string_view label,
            const std::function<void(std::string_view)>& take);

}  // namespace testsift
