// The one place where ranking leaves a selected test out, and only because the user asks.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/rank/order.h"

namespace testsift::rank {

struct Budget {
  double amount = 0;  // Microseconds, or else a share of the selection's time, up to 1.
  bool is_share = false;
};

// "33%", or a time such as "500ms", "30s", "1.5m" or "1h". Nothing for no text. Throws Failure.
std::optional<Budget> parse_budget(std::string_view text);

// By row, whether it blocks. Tests are taken in order, and one that does not fit is passed over.
// The first test, the failing and those that the change adds or edits block whatever they cost.
std::vector<bool> fit_budget(std::span<const Row> rows, const Order& order, Budget budget);

}  // namespace testsift::rank
