#include <gmock/gmock.h>

#include "lib/rank/advisers.h"
#include "lib/rank/diff.h"
#include "lib/rank/words.h"

namespace testsift::rank {
namespace {

using ::testing::ElementsAre;

TEST(RankWords, SplitsNamesInAnyStyle) {
  EXPECT_THAT(words_in("parseArgs(2)"), ElementsAre("arg", "parse", "parsearg"));
  EXPECT_EQ(words_in("URLPath"), words_in("url_paths"));
}

TEST(RankWords, FindsWhatALineDeclares) {
  for (const char* line :
       {"  async def total(self):", "total = 0", "pub fn total() {", "func (c *Cart) total() {"}) {
    EXPECT_EQ(declared_name(line), "total") << line;
  }
  EXPECT_EQ(declared_name("if total:"), "");
}

TEST(RankWords, NamesTheScopesOfAnEdit) {
  const std::string start = "class Cart:\n  def total(\n    self,\n  ):\n    if self:\n";
  const std::vector<EditedPlace> places =
      edited_places(start + "      return 1\n", start + "      return 2\n");
  ASSERT_EQ(places.size(), 1);
  EXPECT_EQ(places[0].text, "-      return 1\n+      return 2\n");
  EXPECT_THAT(places[0].scopes, ElementsAre("total", "Cart"));
}

TEST(RankWords, TakesOnlyWholeKnownIdsFromAReply) {
  const std::vector<std::string_view> ids = {"a.py::test", "a.py::test_b", "b.py::c", "d.py::e"};
  EXPECT_THAT(ids_named_in("1. `a.py::test_b`, sub/b.py::c, x.py::y\nd.py::e", ids),
              ElementsAre("a.py::test_b", "d.py::e"));
}

}  // namespace
}  // namespace testsift::rank
