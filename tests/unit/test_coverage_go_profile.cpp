#include <gtest/gtest.h>

#include <algorithm>

#include "formats/coverage/go_profile.h"
#include "lib/base/failure.h"

namespace testsift {
namespace {

using Lines = std::vector<uint32_t>;
using Paths = std::vector<std::string>;

constexpr std::string_view two_files =
    "mode: count\n"
    "example.com/m/a.go:3.20,5.2 1 10\n"
    "example.com/m/a.go:7.20,8.2 1 0\n"
    "example.com/m/b.go:3.1,3.9 0 0\n";

TEST(GoProfile, KeepsTheBlocksThatRanAndTheFilesThatDidNot) {
  const GoProfile profile = parse_go_profile(two_files, "cover");
  EXPECT_EQ(profile.at("example.com/m/a.go").list(), (Lines{3, 4, 5}));
  EXPECT_TRUE(profile.at("example.com/m/b.go").empty());
}

TEST(GoProfile, JoinsRepeatedBlocksAndConcatenatedProfiles) {
  const GoProfile profile = parse_go_profile(
      "mode: set\r\nC:/a b.go:1.1,1.9 1 1\r\nmode: set\nC:/a b.go:1.1,1.9 1 0\n"
      "C:/a b.go:4.1,4.9 1 -2147483648\n",
      "cover");
  EXPECT_EQ(profile.at("C:/a b.go").list(), (Lines{1, 4}));
}

TEST(GoProfile, RefusesALineThatIsCutShort) {
  for (size_t size = 1; size < two_files.size(); ++size) {
    // A cut between lines, or within a count, leaves a whole block.
    const std::string_view last =
        two_files.substr(0, size).substr(two_files.rfind('\n', size - 1) + 1);
    const bool has_count = std::ranges::count(last, ' ') == 2 && !last.ends_with(' ');
    if (last.empty() || has_count || last == "mode: count") continue;
    EXPECT_THROW(parse_go_profile(two_files.substr(0, size), "cover"), Failure) << size;
  }
}

TEST(GoProfile, RefusesMalformedBlocks) {
  for (const std::string block :
       {"a.go", ":1.1,2.1 1 1", "a.go:0.1,2.1 1 1", "a.go:3.1,2.1 1 1", "a.go:1.1,4000000000.1 1 1",
        "a.go:1.1,2.1 1 ", "a.go:1.1,2.1 1 x"}) {
    EXPECT_THROW(parse_go_profile("mode: set\n" + block + "\n", "cover"), Failure) << block;
  }
}

TEST(GoModules, ReadsEverySpellingOfTheModuleLine) {
  for (const char* text : {"module a.com/m\n", "// module x\nmodule\t\"a.com/m\" // note\r\n",
                           "\xEF\xBB\xBFmodule a.com/m", "module (\n\ta.com/m\n)\n"}) {
    EXPECT_EQ(go_module_path(text), "a.com/m") << text;
  }
  EXPECT_EQ(go_module_path("go 1.22\nrequire modules.com/x v1\n"), "");
}

TEST(GoModules, OffersEachModuleThatAPathIsIn) {
  GoModules modules;
  modules.add("", "module a.com/m");
  modules.add("next", "module a.com/m/v2");
  EXPECT_EQ(modules.places_of("a.com/m/v2/x.go"), (Paths{"v2/x.go", "next/x.go"}));
  EXPECT_EQ(modules.places_of("a.com/m"), Paths{""});
  EXPECT_EQ(modules.places_of("a.com/more/x.go"), Paths{});
}

}  // namespace
}  // namespace testsift
