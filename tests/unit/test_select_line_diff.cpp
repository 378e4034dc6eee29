#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "lib/select/line_diff.h"

namespace testsift {
namespace {

using Lines = std::vector<std::string_view>;

Lines random_lines(std::mt19937& random, size_t most) {
  Lines lines(random() % most);
  for (std::string_view& line : lines) line = std::string_view("abcd").substr(random() % 4, 1);
  return lines;
}

Lines patched(Lines before, const Lines& after, std::vector<Hunk> hunks) {
  std::ranges::reverse(hunks);
  for (const Hunk& hunk : hunks) {
    before.insert(before.erase(before.begin() + hunk.old_start, before.begin() + hunk.old_end),
                  after.begin() + hunk.new_start, after.begin() + hunk.new_end);
  }
  return before;
}

}  // namespace

TEST(LineDiff, SeparateEditsAreSeparateHunks) {
  EXPECT_EQ(diff_lines(Lines{"a", "b", "c", "d"}, Lines{"a", "B", "c", "d", "e"}),
            (std::vector<Hunk>{{1, 2, 1, 2}, {4, 4, 4, 5}}));
}

TEST(LineDiff, HunksTurnOneTextIntoTheOther) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const Lines before = random_lines(random, 20);
    const Lines after = random_lines(random, 20);
    EXPECT_EQ(patched(before, after, diff_lines(before, after)), after) << seed;
  }
}

TEST(LineDiff, AHugeRewriteIsOneHunk) {
  EXPECT_EQ(diff_lines(Lines(50'000, "a"), Lines(60'000, "b")),
            (std::vector<Hunk>{{0, 50'000, 0, 60'000}}));
}

}  // namespace testsift
