// The long part of a merge: one look at each file's evidence, to write its cells and to learn
// what the rest of the map must say about it.
#pragma once

#include <array>
#include <set>
#include <span>
#include <vector>

#include "lib/merge/plausibility.h"

namespace testsift {

struct FilePassInput {
  const Snapshot& snapshot;
  const SourceIndex& source;
  const Rules& rules;
  std::span<const Evidence> evidence;  // By batch.
  std::span<const ResolvedLog> logs;
  const TestTable& table;
  std::span<const SuiteList> suites_by_test;  // Empty without configured suites.
  bool has_unusual_test_names;
  const ProgressListener& listener;
};

// A list of Sharer that stays encoded as it grows, which takes a third of the memory.
struct SharerList {
  uint32_t count = 0;
  std::string items;

  [[nodiscard]] std::string cell() const { return encoded(count) + items; }
};

struct FileFindings {
  std::vector<NodeRecord> nodes;        // By file.
  std::vector<uint32_t> last_line_run;  // By file.
  std::vector<SharerList> sharers;      // By TestId.
  std::vector<NodeId> unmeasured_sharers;
  std::vector<NodeId> varying_files;
  std::vector<NodeId> process_starters;
  std::vector<TestId> tests_with_children;  // Sorted. They ran code that starts processes.
  std::array<Wildcard, family_count> wildcards;
  std::set<std::pair<uint32_t, uint32_t>> suite_uses;  // A user, and the owner of what it touched.
  std::vector<FirstTestOnlyDetector::Finding> completeness;  // By batch.
};

// Appends Column::touches and Column::lines. Throws Failure on coverage of another commit.
FileFindings merge_files(const FilePassInput& input, ColumnSink& sink);

// Whether the user has vouched for a file whose measured lines may not be its own.
bool is_exempt_from_line_checks(const Rules& rules, std::string_view path);

}  // namespace testsift
