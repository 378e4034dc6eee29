#include <gtest/gtest.h>

#include "lib/backtest/journal.h"
#include "lib/base/failure.h"

namespace testsift::backtest {
namespace {

// As schema 1 stores it.
const std::string line =
    R"({"base":"4c96f9a4","changed":["src/é.py"],"commit":"","decision_microseconds":8727,)"
    R"("failing":["t.py::a"],"file_level":{"microseconds":9,"missed":[],)"
    R"("runs_everything":true,"tests":2},"flaky":[],"kind":"revert","map":"/s/maps/m.db",)"
    R"("map_commit":"4c96f9a4","microseconds":9,"only_breaks_loading":false,)"
    R"("patch":"/s/patches/p.patch","reasons":[{"code":"new_file","cure":"c","path":"p"}],)"
    R"("schema":1,"selected":{"microseconds":4,"missed":["t.py::a"],"runs_everything":false,)"
    R"("tests":1},"tests":2,"title":"t","touches_always_run":false,"truth":"/s/truth/t.json"})"
    "\n";

std::vector<Trial> trials_in(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder.path() / "journal.jsonl", text);
  return read_journal(folder.path() / "journal.jsonl");
}

TEST(BacktestJournal, ReadsAndWritesSchema1) {
  const Trial trial = trials_in(line).at(0);
  EXPECT_EQ(trial.kind, TrialKind::revert);
  EXPECT_TRUE(trial.would_go_green(trial.selected));
  EXPECT_EQ(journal_line(trial), line);
}

TEST(BacktestJournal, DropsAnUnfinishedLastLine) {
  for (size_t size = 0; size < line.size(); size += 7) {
    EXPECT_EQ(trials_in(line + line.substr(0, size)).size(), 1) << size;
  }
}

TEST(BacktestJournal, RefusesWhatItDidNotWrite) {
  for (const std::string& text : {std::string("{}"), std::string(R"({"schema":2})"),
                                  line.substr(0, 50), std::string(100'000, '[')}) {
    EXPECT_THROW(trials_in(text + "\n"), Failure);
  }
}

}  // namespace
}  // namespace testsift::backtest
