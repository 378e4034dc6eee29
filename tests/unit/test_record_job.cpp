#include <gtest/gtest.h>

#include "lib/base/failure.h"
#include "lib/record/job.h"
#include "lib/record/part.h"

namespace testsift {
namespace {

TEST(Job, ArgumentsStayTextBehindAShellCommand) {
  const Checkout checkout{.root = "/"};
  const Suite suite{.command = "printf '<%s>'"};
  const Job job{.checkout = checkout, .suite = suite};
  EXPECT_EQ(job.query({job.runner({}, "") + Arguments{"a b", "$(id);'"}}).output, "<a b><$(id);'>");
}

TEST(Job, AMissingProgramComesWithItsInstallCommand) {
  try {
    require_program("no-such-program", "apt install it");
    FAIL();
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.cure(), "install it: apt install it");
  }
}

TEST(Job, BatchesKeepEveryWordInOrder) {
  EXPECT_EQ(in_batches({"aa", "bb", "longer than all", "c"}, 7),
            (std::vector<Arguments>{{"aa", "bb"}, {"longer than all"}, {"c"}}));
  EXPECT_TRUE(in_batches({}).empty());
}

TEST(Part, AFileStandsForItsTests) {
  const Part part{.only = {{"a.py", "b.py::one"}}};
  EXPECT_EQ(part.filter({"a.py::x", "ab.py::x", "b.py::one", "b.py::two"}),
            (Arguments{"a.py::x", "b.py::one"}));
}

TEST(Part, EachTestIsInOneShard) {
  for (int number = 0; number < 50; ++number) {
    int holders = 0;
    for (uint32_t shard = 0; shard < 3; ++shard) {
      holders += Part{.shard = {shard, 3}}.holds(std::to_string(number)) ? 1 : 0;
    }
    EXPECT_EQ(holders, 1);
  }
}

}  // namespace
}  // namespace testsift
