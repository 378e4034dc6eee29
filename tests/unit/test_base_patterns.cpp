#include <gtest/gtest.h>

#include "lib/base/patterns.h"

namespace testsift {

TEST(Patterns, StarCrossesFolders) {
  EXPECT_TRUE(Patterns{"*.log"}.matches("a/b/c.log"));
  EXPECT_TRUE(Patterns{"docs/*"}.matches("docs/a/b"));
  EXPECT_FALSE(Patterns{"docs/*"}.matches("src/docs/a"));
}

TEST(Patterns, DoubleStarAlsoMatchesAtTheRoot) {
  const Patterns patterns{"**/go.mod"};
  EXPECT_TRUE(patterns.matches("go.mod"));
  EXPECT_TRUE(patterns.matches("a/b/go.mod"));
  EXPECT_FALSE(patterns.matches("a/algo.mod"));
}

TEST(Patterns, BracketsAreAClassOrTheNameItself) {
  const Patterns patterns{"app/[id].ts"};
  EXPECT_TRUE(patterns.matches("app/i.ts"));
  EXPECT_TRUE(patterns.matches("app/[id].ts"));
  EXPECT_FALSE(patterns.matches("app/x.ts"));
}

}  // namespace testsift
