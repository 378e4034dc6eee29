#include "lib/rank/order.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace testsift::rank {
namespace {

struct Likeness {
  uint32_t Row::* group;
  float discount;  // The n-th of a group has its odds divided by n to this power.
};

constexpr std::array<Likeness, 3> likenesses = {
    {{&Row::function, 1.0F}, {&Row::path, 0.5F}, {&Row::file, 0.25F}}};

void sort_by(Order& order, const Scores& priorities) {
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t row) { return priorities[row]; });
}

}  // namespace

uint64_t cost_of(const Row& row) {
  return row.microseconds + overhead_microseconds;
}

Scores default_scores(std::span<const Row> rows) {
  Scores scores;
  scores.reserve(rows.size());
  for (const Row& row : rows) {
    float& score = scores.emplace_back();
    for (size_t signal = 0; signal < signal_count; ++signal) {
      score += signal_table[signal].weight * row.signals[signal];
    }
  }
  return scores;
}

Order listed_order(size_t count) {
  Order order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Order order_by(std::span<const Row> rows, const Scores& scores) {
  Order order = listed_order(rows.size());
  Scores priorities = scores;
  for (const uint32_t row : order) {
    priorities[row] -= std::log(static_cast<float>(cost_of(rows[row])));
  }
  sort_by(order, priorities);
  for (const auto& [group, discount] : likenesses) {
    tsl::robin_map<uint32_t, float> seen;
    for (const uint32_t row : order)
      priorities[row] -= discount * std::log(++seen[rows[row].*group]);
    sort_by(order, priorities);
  }
  return order;
}

}  // namespace testsift::rank
