#include "lib/rank/budget.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "lib/base/failure.h"

namespace testsift::rank {

std::optional<Budget> parse_budget(std::string_view text) {
  if (text.empty()) return std::nullopt;
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"%", 0.01}, {"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"h", 3600e6}});
  double number = 0;
  const std::string_view unit(std::from_chars(text.begin(), text.end(), number).ptr, text.end());
  for (const auto& [name, factor] : units) {
    const bool is_share = name == "%";
    if (name == unit && number > 0 && std::isfinite(number) && !(is_share && number > 100)) {
      return Budget{number * factor, is_share};
    }
  }
  throw Failure(fmt::format("\"{}\" is not a budget", text),
                "give a time, such as 30s or 5m, or a share of the selection's time, such as 33%");
}

std::vector<bool> fit_budget(std::span<const Row> rows, const Order& order, Budget budget) {
  std::vector<bool> blocks(rows.size());
  uint64_t total = 0;
  uint64_t spent = 0;
  for (const uint32_t row : order) {
    total += cost_of(rows[row]);
    blocks[row] =
        row == order.front() || rows[row][Signal::edited] > 0 || rows[row][Signal::failing] > 0;
    if (blocks[row]) spent += cost_of(rows[row]);
  }
  const double limit = budget.is_share ? budget.amount * total : budget.amount;
  for (const uint32_t row : order) {
    if (blocks[row] || spent + cost_of(rows[row]) > limit) continue;
    blocks[row] = true;
    spent += cost_of(rows[row]);
  }
  return blocks;
}

}  // namespace testsift::rank
