#include <gtest/gtest.h>

#include <array>

#include "lib/source/link/tree_index.h"

namespace testsift {
namespace {

constexpr std::array<std::string_view, 6> paths{"a-b/x.js",   "a/[id]/x.js", "a/b/x.js",
                                                "a/b/y.json", "a/x.js",      "x.js"};

}  // namespace

TEST(TreeIndex, AFolderDoesNotHoldItsNamesakes) {
  const TreeIndex index(paths);
  EXPECT_EQ(index.under("a").front(), 1);
  EXPECT_EQ(index.under("a").size(), 4);
  EXPECT_EQ(index.under("").size(), paths.size());
}

TEST(TreeIndex, SuffixesAreWholeComponents) {
  EXPECT_EQ(TreeIndex(paths).ending_with("b/x.js"), NodeList{2});
}

TEST(TreeIndex, FilesAboveComeNearestFirst) {
  EXPECT_EQ(TreeIndex(paths).all_above("a/b/c", "x.js"), (NodeList{2, 4, 5}));
}

TEST(TreeIndex, GlobsMatchAtLeastWhatAnyDialectWould) {
  const TreeIndex index(paths);
  EXPECT_EQ(index.matching("a/**/*.js"), (NodeList{1, 2, 4}));
  EXPECT_EQ(index.matching("a/b/*.{js,json}"), (NodeList{2, 3}));
  EXPECT_EQ(index.matching("a/b/@(x|z).js"), NodeList{2});
  EXPECT_EQ(index.matching("a/b/[xz].js"), NodeList{2});
  EXPECT_EQ(index.matching("a/[id]/*"), NodeList{1});
  EXPECT_EQ(index.matching("a/{b"), NodeList{});
}

}  // namespace testsift
