// Checks that imported coverage is what it claims: of this commit, and complete for each test.
#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "lib/merge/merged_file.h"
#include "lib/merge/source_index.h"

namespace testsift {

// Each throws Failure, naming `label`, if the lines cannot be those of the snapshot's file.
void check_line_count(std::span<const std::string_view> labels, std::string_view path,
                      uint32_t last_line_run, uint32_t line_count);
void check_python_blank_lines(std::string_view label, std::string_view path,
                              const LineSet& lines_run, const ParseCache& cache);
void check_line_checksums(std::string_view label, std::string_view path, std::string_view text,
                          std::span<const EvidenceLog::LineChecksum> checksums);

// coverage.py's `sysmon` core credits each line to the first test that ran it, and the data does
// not name the core. Two things tell: under `sysmon` no line has two owners, and a later test
// that takes a new branch has that branch without the function's first line.
class FirstTestOnlyDetector {
 public:
  enum class Finding : uint8_t { complete, unsure, first_test_only };

  // May be called from several threads.
  void examine(const MergedFile& file, const Outline& outline);

  [[nodiscard]] Finding finding() const;

 private:
  std::atomic<bool> line_has_two_owners_ = false;
  std::atomic<size_t> calls_ = 0;
  std::atomic<size_t> calls_without_entry_ = 0;
};

}  // namespace testsift
