// From signals to an order. It is pure, so a lesson can be ordered again as its run was.
//
// The wait for a first failure is shortest if tests go by their odds of failing per second. Tests
// that are alike fail together, though: once test_parse[1] has passed, test_parse[2] is a worse bet
// than it was. So each test loses some of its odds for every one like it that goes before it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/rank/signals.h"

namespace testsift::rank {

// Positions in a list of rows.
using Order = std::vector<uint32_t>;

// For each row, the logarithm of its odds of failing, give or take a constant.
using Scores = std::vector<float>;

Scores default_scores(std::span<const Row> rows);

// Ties keep the order of `rows`.
Order order_by(std::span<const Row> rows, const Scores& scores);

// The rows as they are listed.
Order listed_order(size_t count);

// The runner's own work for a test, which the durations that it reports leave out.
inline constexpr uint64_t overhead_microseconds = 300;

// What a test is expected to cost, with that.
uint64_t cost_of(const Row& row);

}  // namespace testsift::rank
