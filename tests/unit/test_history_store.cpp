#include <gtest/gtest.h>

#include <thread>

#include "lib/history/store.h"
#include "lib/store/sqlite.h"
#include "tests/unit/histories.h"

namespace testsift {
namespace {

class HistoryFile : public testing::Test {
 protected:
  HistoryFile() {
    append_to_history(path,
                      {run_of({{"t::a", Outcome::failed}}), run_of({{"t::b", Outcome::passed}})});
  }

  ScratchFolder folder;
  fs::path path = folder.path() / "history.db";
};

TEST_F(HistoryFile, ParallelWritersLoseNothing) {
  std::vector<std::jthread> writers;
  while (writers.size() < 6) {
    writers.emplace_back([&] {
      for (int run = 0; run < 5; ++run) append_to_history(path, {run_of({})});
    });
  }
  writers.clear();
  EXPECT_EQ(read_history(path).runs().size(), 32);
}

TEST_F(HistoryFile, DamageIsNoticedOrHarmless) {
  const std::string whole = read_file(path);
  const std::vector<FailingTest> failing = read_failing_tests(path);
  ASSERT_EQ(failing.size(), 1);
  size_t noticed = 0;
  for (size_t place = 0; place < whole.size(); place += whole[place] == 0 ? 31 : 1) {
    std::string flipped = whole;
    flipped[place] ^= 0x10;
    for (const std::string& damaged : {flipped, whole.substr(0, place)}) {
      write_file(path, damaged);
      try {
        EXPECT_EQ(read_failing_tests(path), failing) << place;
        EXPECT_EQ(read_history(path).runs().size(), 2) << place;
      } catch (const UnusableHistory&) {
        ++noticed;
      }
    }
  }
  EXPECT_GT(noticed, 100);
}

TEST_F(HistoryFile, ALaterReleasesFileIsLeftAlone) {
  Database(path, Database::Access::write).execute("PRAGMA user_version = 2");
  const std::string before = read_file(path);
  EXPECT_THROW(append_to_history(path, {run_of({})}), UnusableHistory);
  EXPECT_THROW(set_aside_if_damaged(path), UnusableHistory);
  EXPECT_EQ(read_file(path), before);
}

TEST_F(HistoryFile, APassFromAFastClockDoesNotHideALaterFailure) {
  NewRun pass = run_of({{"t::a", Outcome::passed}});
  pass.run.time = uint64_t{1} << 50;
  add_to_history(path, {StoredRun::pack(pass)});
  ASSERT_TRUE(read_failing_tests(path).empty());
  append_to_history(path, {run_of({{"t::a", Outcome::failed}})});
  EXPECT_EQ(read_failing_tests(path).size(), 1);
}

}  // namespace
}  // namespace testsift
