#pragma once

#include <cstdint>
#include <string_view>

#include "lib/model/rules.h"

namespace testsift::backtest {

enum class Role : uint8_t {
  none,  // No grammar, build config, or code that tests seldom load, such as examples.
  source,
  test,  // A test file, or a helper beside one.
};

// By the path alone, so that neither a recording nor a selection rule decides where faults go.
Role role_of(std::string_view path, const Rules& rules);

}  // namespace testsift::backtest
