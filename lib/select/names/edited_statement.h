#pragma once

#include <optional>

#include "lib/model/statements.h"

namespace testsift {

// A statement outside functions that one version of a file has and another lacks.
struct EditedStatement {
  const Statements& version;
  uint32_t index;
  const Statements& counterpart;
  bool is_added;  // Then the counterpart is the measured version.

  // The counterpart's statement that binds the same name in the same class.
  [[nodiscard]] std::optional<uint32_t> twin() const;
};

}  // namespace testsift
