#include <gtest/gtest.h>

#include "lib/base/text.h"
#include "lib/runners/go/events.h"

namespace testsift::go {
namespace {

constexpr std::string_view events = R"({"Action":"run","Package":"p","Test":"TestA"}
{"Action":"output","Package":"p","Test":"TestA","Output":"chatter\n"}
{"Action":"pass","Package":"p","Test":"TestA","Elapsed":0.25}
{"Action":"run","Package":"p","Test":"TestB"}
{"Action":"output","Package":"p","Test":"TestB/case","Output":"=== RUN   TestB/case\n"}
{"Action":"output","Package":"p","Test":"TestB/case","Output":"want 2\n"}
{"Action":"fail","Package":"p","Test":"TestB/case"}
{"Action":"fail","Package":"p","Test":"TestB"}
{"Action":"run","Package":"p","Test":"TestC"}
{"Action":"output","Package":"p","Test":"TestC","Output":"panic: timed out\n"}
{"Action":"output","Package":"p","Output":"FAIL\tp\n"}
{"Action":"fail","Package":"p"}
)";

std::string shown_by(EventReader& reader, std::string_view text) {
  std::string shown;
  for (const std::string_view line : split_lines(text)) shown += reader.read(line);
  return shown;
}

TEST(GoEvents, ShowsOnlyTheTestsThatFailedOrNeverFinished) {
  EventReader reader(false);
  EXPECT_EQ(shown_by(reader, events), "want 2\npanic: timed out\nFAIL\tp\n");
  const std::map<std::string, Outcome> expected = {{"", Outcome::failed},
                                                   {"TestA", Outcome::passed},
                                                   {"TestB", Outcome::failed},
                                                   {"TestC", Outcome::cut_short}};
  std::map<std::string, Outcome> outcomes;
  for (const auto& [test, result] : reader.results.at("p")) outcomes[test] = result.outcome;
  EXPECT_EQ(outcomes, expected);
  EXPECT_EQ(reader.results.at("p").at("TestA").microseconds, 250'000);
}

TEST(GoEvents, ShowsEverythingWhenVerbose) {
  EventReader reader(true);
  EXPECT_TRUE(shown_by(reader, events).starts_with("chatter\n=== RUN"));
}

TEST(GoEvents, PassesOnWhatIsNoTestEvent) {
  EventReader reader(false);
  EXPECT_EQ(reader.read(R"({"Action":"build-output","Output":"undefined: x\n"})"),
            "undefined: x\n");
  for (const std::string line : {"go: downloading", R"({"Action":"pa)", "[1]", R"({"Action":3})"}) {
    EXPECT_EQ(reader.read(line), line + "\n");
  }
  EXPECT_TRUE(reader.results.empty());
}

}  // namespace
}  // namespace testsift::go
