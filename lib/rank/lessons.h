// A lesson is one faulty change: each selected test's signals as they were before it ran, and which
// tests then failed. Signals are kept, not worked out again later, so none can know the future.
// The `fields` list is the stored format: changing it takes a new schema number.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/rank/candidates.h"
#include "lib/rank/shelf.h"
#include "lib/record/test_results.h"

namespace testsift::rank {

struct Lesson {
  uint64_t time = 0;  // Unix seconds: of the run, or of the commit that a fault was put into.
  // Lessons of one group are too alike to test each other: the runs at one commit, or the faults
  // put into one file.
  std::string group;
  std::vector<Layer> advisers;   // Those that answered.
  std::vector<Row> rows;         // In source order.
  std::vector<uint64_t> spent;   // By row, the microseconds that it then took.
  std::vector<uint32_t> failed;  // Sorted positions in `rows`. Never empty.

  static auto fields(auto& self) {
    return std::tie(self.time, self.group, self.advisers, self.rows, self.spent, self.failed);
  }
};

// Fills in `rows`, `spent` and `failed`, and returns whether there is anything to learn. Tests that
// were failing already, or are flaky, are left out: they would flatter any order. So would a file
// that cannot be loaded, or a run of only the first tests.
bool fill_lesson(Lesson& lesson, const Candidates& candidates, std::span<const std::string> failed,
                 const TestResults& results);

// It replaces a lesson with the same key. The folder keeps the most recently written.
void keep_lesson(const Shelf& shelf, std::string_view key, const Lesson& lesson);

struct Lessons {
  std::vector<Lesson> list;  // Oldest first, with those of one group together.
  size_t unreadable = 0;
};

// The `most` that were written last.
Lessons read_lessons(const Shelf& shelf, size_t most = SIZE_MAX);

}  // namespace testsift::rank
