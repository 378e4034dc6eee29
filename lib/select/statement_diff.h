#pragma once

#include <cstdint>
#include <vector>

#include "lib/model/statements.h"

namespace testsift {

// A statement whose own tokens differ is removed and added, with all that is in it.
struct Difference {
  enum class Kind : uint8_t { removed, added, notes };

  Kind kind = Kind::removed;
  // For an addition, the statement that it comes before, or else after, or else its parent.
  uint32_t measured = 0;
  uint32_t parent = 0;  // In the measured version.
  uint32_t other = 0;   // Not for a removal.

  bool operator==(const Difference&) const = default;
};

// Neither list is empty.
std::vector<Difference> diff_statements(const Statements& measured, const Statements& other);

}  // namespace testsift
