#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace testsift {

// Stable across machines and releases, so maps may store it. Chain calls through `seed`.
inline uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

struct TextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return hash_bytes(text); }
};

}  // namespace testsift
