#include <gtest/gtest.h>

#include "lib/base/failure.h"
#include "tests/unit/journals.h"

namespace testsift {
namespace {

TEST(Journal, ReadsTouchesAndResults) {
  const EvidenceLog log = log_of("ran\tt\ta.py\t9,1-3\nopened\t\tb.txt\nresult\tt\tpassed\t12\n");
  EXPECT_EQ(touches_in(log), (Texts{"outside opened b.txt", "t ran a.py 1 2 3 9"}));
  EXPECT_EQ(log.results.at(1).microseconds, 12);
}

TEST(Journal, UndoesEscapes) {
  const EvidenceLog log = log_of("result\ta\\tb\\nc\\\\n\\\\\tpassed\n");
  EXPECT_TRUE(results_of(log).contains("a\tb\nc\\n\\"));
}

TEST(Journal, KeepsTheWorstResultAndAddsTimes) {
  const EvidenceLog log = log_of("result\tt\tfailed\t1\nresult\tt\tpassed\t2\n");
  EXPECT_EQ(log.results.at(1).outcome, Outcome::failed);
  EXPECT_EQ(log.results.at(1).microseconds, 3);
}

TEST(Journal, NeverTakesAKilledWriterForAPass) {
  const std::string start = "start\tt\n";
  const std::string whole = start + "ran\tt\ta.py\t1-20\nresult\tt\tpassed\t5\n";
  for (size_t size = start.size(); size < whole.size(); ++size) {
    EXPECT_EQ(results_of(log_of(whole.substr(0, size))).at("t").outcome, Outcome::cut_short)
        << size;
  }
}

TEST(Journal, AnAnnouncementDoesNotEndATest) {
  EXPECT_EQ(results_of(log_of("result\tt\tunknown\nstart\tt\n")).at("t").outcome,
            Outcome::cut_short);
}

TEST(Journal, CreditsASetupToItsUsersWhereverItIsDeclared) {
  const EvidenceLog log = log_of("ran\tdb\ta.py\t4\nchild\tdb\nuses\tt\tdb\nuses\tu\tdb\n");
  EXPECT_EQ(touches_in(log),
            (Texts{"outside ran a.py 4", "t prepared a.py 4", "u prepared a.py 4"}));
  EXPECT_EQ(log.tests().size(), 3);
  EXPECT_TRUE(log.results.at(2).unmeasured_children);
}

TEST(Journal, AChildOutsideTestsCountsForAll) {
  EXPECT_TRUE(log_of("child\t\nresult\tt\tpassed\n").results.at(1).unmeasured_children);
}

TEST(Journal, RefusesLinesThatBreakTheFormat) {
  for (const char* line : {"sang\tt\ta.py\n", "ran\tt\ta.py\t3-1\n", "ran\tt\ta.py\tx\n",
                           "ran\tt\ta.py\t99999999999\n", "result\tt\tfine\n"}) {
    EXPECT_THROW(log_of(line), Failure) << line;
  }
}

}  // namespace
}  // namespace testsift
