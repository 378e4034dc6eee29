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

TEST(Patterns, DoubleStarMayBeNoFolderAnywhere) {
  const Patterns patterns{"**/src/**/unit/**/*.ts"};
  EXPECT_TRUE(patterns.matches("src/unit/a.ts"));
  EXPECT_TRUE(patterns.matches("a/src/b/c/unit/a.ts"));
  EXPECT_FALSE(patterns.matches("src/myunit/a.ts"));
  EXPECT_FALSE(Patterns{"a**/b"}.matches("ab"));
}

TEST(Patterns, AnAccentedLetterIsOneLetterInEitherForm) {
  for (const char* pattern : {"caf\u00e9/*", "cafe\u0301/*", "caf?/a", "caf[\u00e9x]/a"}) {
    EXPECT_TRUE(Patterns{pattern}.matches("caf\u00e9/a")) << pattern;
    EXPECT_TRUE(Patterns{pattern}.matches("cafe\u0301/a")) << pattern;
  }
  EXPECT_TRUE(Patterns{"caf*"}.matches("caf\xE9/a"));
}

TEST(Patterns, ManyStarsDoNotBacktrackWithoutEnd) {
  for (const std::string piece : {"*a", "**/a/", "*[a]"}) {
    std::string pattern;
    std::string path;
    for (int count = 0; count < 200; ++count) {
      pattern += piece;
      path += "a/a/a/";
    }
    EXPECT_FALSE(Patterns{pattern + "[b]"}.matches(path)) << piece;
  }
}

}  // namespace testsift
