#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "lib/model/lines.h"

namespace testsift {
namespace {

struct RandomLines {
  LineSet lines;
  std::set<uint32_t> truth;

  explicit RandomLines(std::mt19937& random) {
    const uint32_t span = random() % 2 == 0 ? 200 : 20'000;
    for (auto count = random() % 20; count > 0; --count)
      lines.add(*truth.insert(1 + random() % span).first);
  }
};

}  // namespace

TEST(LineSet, AgreesWithAPlainSet) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const RandomLines one(random);
    const RandomLines other(random);
    const LineSet unpacked = LineSet::unpacked(one.lines.packed());
    EXPECT_EQ(unpacked.list(), std::vector(one.truth.begin(), one.truth.end())) << seed;
    EXPECT_EQ(unpacked.last(), one.truth.empty() ? 0 : *one.truth.rbegin()) << seed;

    const bool overlap =
        std::ranges::any_of(one.truth, [&](uint32_t line) { return other.truth.contains(line); });
    EXPECT_EQ(one.lines.overlaps(other.lines), overlap) << seed;
    EXPECT_EQ(one.lines.overlaps_packed(other.lines.packed()), overlap) << seed;
  }
}

TEST(LineSet, RangesAgreeWithTheirLines) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const RandomLines other(random);
    const LineRange range{static_cast<uint32_t>(random() % 200),
                          static_cast<uint32_t>(random() % 260)};
    LineSet one_by_one;
    for (uint32_t line = range.first; line <= range.last; ++line) one_by_one.add(line);
    EXPECT_EQ(LineSet(range).list(), one_by_one.list()) << seed;
    EXPECT_EQ(other.lines.overlaps(range), other.lines.overlaps(one_by_one)) << seed;
  }
}

TEST(LineSet, RangesIncludeBothEnds) {
  LineSet lines;
  lines.add(LineRange{63, 65});
  EXPECT_EQ(lines.list(), (std::vector<uint32_t>{63, 64, 65}));
  EXPECT_TRUE(lines.overlaps(LineRange{65, 1000}));
  EXPECT_FALSE(lines.overlaps(LineRange{66, 1000}));
}

}  // namespace testsift
