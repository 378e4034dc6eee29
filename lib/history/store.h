// The history file, schema 1: SQLite, with one row for each run and one that sums them up.
//
//   runs     (position, run, results)   StoredRun's packed bytes, oldest first
//   summary  (position, bytes)          a checksum of those rows, and the tests that are failing
//
// `select` reads the summary alone, so it takes no longer with a long history. A writer holds a
// lock, writes a whole new file and renames it. That costs a copy of a file of bounded size, and
// in return readers never wait, a killed writer harms nothing, and a cache that copies the one file
// never finds it half written, as it could with a journal beside it.
#pragma once

#include <vector>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/history/failing.h"
#include "lib/history/history.h"

namespace testsift {

class UnusableHistory : public Failure {
 public:
  UnusableHistory(const fs::path& path, std::string_view problem, bool is_damaged);

  // Otherwise it is another program's file, a later release's, or not ours to read.
  [[nodiscard]] bool is_damaged() const { return is_damaged_; }

 private:
  bool is_damaged_;
};

// Where there is no file, the history is empty. Both throw UnusableHistory.
History read_history(const fs::path& path);
std::vector<FailingTest> read_failing_tests(const fs::path& path);

// Whether a file that was found in a folder should be taken for one.
bool may_be_history(const fs::path& path);

// These are safe beside other writers, and throw Failure.

// Returns how many of the runs were new.
size_t add_to_history(const fs::path& path, std::vector<StoredRun> runs);

// Dates the runs after all others, even if some clock was wrong, and gives a key to those without.
// Returns how many were new.
size_t append_to_history(const fs::path& path, std::vector<NewRun> entries);

// If the file is damaged, renames it to make room for a new one, and returns its new name.
std::optional<fs::path> set_aside_if_damaged(const fs::path& path);

}  // namespace testsift
