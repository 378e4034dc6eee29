#include <gtest/gtest.h>

#include "lib/report/test_sets.h"

namespace testsift {
namespace {

using Runs = std::vector<uint32_t>;

TEST(TestSets, JoinsRangesThatOverlapOrMeet) {
  TestSets sets;
  EXPECT_EQ(sets.runs(sets.add({{9, 1}, {0, 2}, {5, 3}, {6, 1}, {2, 1}, {7, 2}, {4, 0}})),
            (Runs{0, 3, 2, 5}));
  EXPECT_EQ(sets.runs(sets.add({})), Runs{});
}

TEST(TestSets, StoresEqualSetsOnce) {
  TestSets sets;
  const uint32_t first = sets.add({{3, 2}});
  EXPECT_EQ(sets.add({{4, 1}, {3, 1}}), first);
  EXPECT_NE(sets.add({{3, 1}}), first);
  EXPECT_EQ(sets.size(), 2U);
}

}  // namespace
}  // namespace testsift
