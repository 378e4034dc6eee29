// The files that a backtest keeps, as docs/backtest.md describes them.
#pragma once

#include <string>
#include <vector>

#include "lib/backtest/trial.h"
#include "lib/backtest/truth.h"
#include "lib/base/files.h"

namespace testsift::backtest {

// One line of JSON, with its newline.
std::string journal_line(const Trial& trial);
std::string truth_text(const Truth& truth);

// Both throw Failure. An unfinished last line of a journal is dropped, as its writer may be at
// work.
std::vector<Trial> read_journal(const fs::path& path);
Truth read_truth(const fs::path& path);

}  // namespace testsift::backtest
