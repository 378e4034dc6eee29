#pragma once

#include <string>
#include <string_view>

namespace testsift {

// The length, and then a zlib stream, whose own checksum shows damage.
std::string compressed(std::string_view bytes);

// Throws MalformedBytes.
std::string decompressed(std::string_view packed);

}  // namespace testsift
