#include <gtest/gtest.h>

#include "lib/record/order_check.h"
#include "tests/unit/journals.h"

namespace testsift {
namespace {

const std::string results = "result\ta\tpassed\nresult\tb\tpassed\n";

Texts checked(const std::string& forwards, const std::string& backwards) {
  EvidenceLog log = log_of(results + forwards);
  add_order_check(log, log_of(backwards));
  return touches_in(log);
}

TEST(OrderCheck, LeavesTheSameWorkUnshared) {
  EXPECT_EQ(checked("ran\ta\tx.py\t1,2\n", "ran\ta\tx.py\t2,1\n"), Texts{"a ran x.py 1 2"});
}

TEST(OrderCheck, SharesOnlyTheLinesThatMoved) {
  EXPECT_EQ(checked("ran\ta\tx.py\t1,7\nran\tb\tx.py\t1\n", "ran\tb\tx.py\t1,7\nran\ta\tx.py\t1\n"),
            (Texts{"a ran x.py 1", "a ran x.py 1 7", "a varied x.py 7", "b ran x.py 1",
                   "b ran x.py 1 7", "b varied x.py 7"}));
}

TEST(OrderCheck, SharesEverythingIfTheSecondPassDied) {
  EXPECT_TRUE(checked("ran\ta\tx.py\t1\n", "").contains("a varied x.py 1"));
}

TEST(OrderCheck, InventsNoTestForAnUnstableId) {
  EXPECT_EQ(checked("", "ran\tc[0x7f]\tx.py\t1\n"), Texts{"outside ran x.py 1"});
}

TEST(OrderCheck, NamesATestWithAnUnstableIdByItsFunction) {
  EXPECT_EQ(checked("ran\tt.py::c[0x1f]\tx.py\t1\nresult\tt.py::c[0x1f]\tpassed\n",
                    "ran\tt.py::c[0x7f]\tx.py\t1\nresult\tt.py::c[0x7f]\tpassed\n"),
            Texts{"t.py::c ran x.py 1"});
}

TEST(OrderCheck, KeepsTheOutcomesOfTheUsualOrder) {
  EvidenceLog log = log_of(results);
  add_order_check(log, log_of("result\ta\tfailed\nchild\ta\n"));
  EXPECT_EQ(log.results.at(1).outcome, Outcome::passed);
  EXPECT_TRUE(log.results.at(1).unmeasured_children);
}

TEST(OrderCheck, NotesWhoseOutcomeDependsOnTheOrder) {
  EvidenceLog log = log_of(results + "result\tc\tpassed\n");
  add_order_check(log, log_of("result\ta\tfailed\nresult\tb\tpassed\n"));
  EXPECT_EQ(log.results.at(1).reversal, Reversal::other_outcome);
  EXPECT_EQ(log.results.at(2).reversal, Reversal::same_outcome);
  EXPECT_EQ(log.results.at(3).reversal, Reversal::not_tried);
}

TEST(OrderCheck, CreditsAFileReadOutsideTestsToAll) {
  EvidenceLog log = log_of(results + "opened\t\td.txt\nran\t\tx.py\t1\n");
  credit_outside_reads(log);
  EXPECT_EQ(touches_in(log), (Texts{"a opened d.txt", "b opened d.txt", "outside opened d.txt",
                                    "outside ran x.py 1"}));
}

}  // namespace
}  // namespace testsift
