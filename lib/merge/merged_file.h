// All that the logs say about one file.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "lib/merge/resolved_evidence.h"
#include "lib/merge/test_table.h"

namespace testsift {

// A log that mentions the file, and under which key.
struct FileMention {
  uint32_t log;
  EvidenceLog::PathKey path;
};

struct MergedFile {
  struct Toucher {
    TestId test;
    uint8_t touches;
    std::string_view packed_lines;  // If `touches` has Touches::lines.
  };

  std::vector<Toucher> touchers;  // Sorted, one for each test.
  std::vector<uint32_t> batches;
  uint8_t touched_by_tests = 0;
  uint8_t touched_outside = 0;
  LineSet shared_lines;
  std::string shared_lines_cell;
  LineSet all_lines;
  LineSet tested_lines;
  bool tests_share_a_line = false;
  std::vector<LineRange> function_ranges;
  std::deque<std::string> united_lines;  // Backs `packed_lines` where a test had several entries.

  [[nodiscard]] std::vector<TestId> tests_that_ran(const LineSet& lines) const;
  [[nodiscard]] std::string touches_cell() const;
  [[nodiscard]] std::string lines_cell() const;
};

MergedFile merge_file(std::span<const FileMention> mentions, std::span<const ResolvedLog> logs,
                      const TestTable& table);

}  // namespace testsift
