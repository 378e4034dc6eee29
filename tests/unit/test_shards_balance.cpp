#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "lib/shards/balance.h"

namespace testsift {

TEST(Balance, MendsWhatHeaviestFirstGetsWrong) {
  const std::vector<uint64_t> weights = {3, 3, 2, 2, 2};
  Loads loads(2);
  balance(weights, loads, 0);
  EXPECT_EQ(loads, Loads({6, 6}));
}

TEST(Balance, CountsWhatTheBinsHoldAlready) {
  const std::vector<uint64_t> weights = {4, 1};
  Loads loads = {5, 0};
  EXPECT_EQ(least_possible_load(weights, loads), 5);
  EXPECT_EQ(balance(weights, loads, 0), std::vector<uint32_t>({1, 1}));
}

TEST(Balance, ComesWithinFivePercentOnSkewedWeights) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Loads loads(2 + (random() % 10));
    std::vector<uint64_t> weights(loads.size() * 5);
    for (uint64_t& weight : weights) weight = (1 + (random() % 1000)) << (random() % 6);
    const uint64_t least = least_possible_load(weights, loads);

    const std::vector<uint32_t> homes = balance(weights, loads, least);
    Loads sums(loads.size());
    for (size_t item = 0; item < weights.size(); ++item) sums.at(homes[item]) += weights[item];
    EXPECT_EQ(sums, loads) << seed;
    // Two of the N + 1 heaviest must share one of the N bins.
    std::ranges::sort(weights, std::greater<>());
    const uint64_t bound = std::max(least, weights[loads.size() - 1] + weights[loads.size()]);
    EXPECT_LE(std::ranges::max(sums) * 100, bound * 105) << seed;
  }
}

}  // namespace testsift
