#include <gtest/gtest.h>

#include "lib/record/build_tree.h"

namespace testsift {
namespace {

using Words = std::vector<std::string>;

TEST(MakePrerequisites, UndoesContinuationsAndEscapes) {
  EXPECT_EQ(make_prerequisites("my\\ a.o: a.c \\\n\tmy\\ dir/b\\#1.h c$$.h\n\na.c:\n"),
            (Words{"a.c", "my dir/b#1.h", "c$.h"}));
}

TEST(MakePrerequisites, PassesOverCommentsRecipesAndVariables) {
  EXPECT_EQ(make_prerequisites("# note: no\nCC = gcc\nout: in # or: not\n\techo a: b\nx: y\n"),
            (Words{"in", "y"}));
}

TEST(MakePrerequisites, SurvivesEveryTruncation) {
  const std::string text = "# c\na: b\\ c \\\n d$$\n\trun\n";
  for (size_t size = 0; size <= text.size(); ++size) {
    EXPECT_LE(make_prerequisites(text.substr(0, size)).size(), 2U) << size;
  }
}

}  // namespace
}  // namespace testsift
