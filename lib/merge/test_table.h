#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "lib/merge/resolved_evidence.h"
#include "lib/merge/source_index.h"
#include "lib/model/impact_map.h"

namespace testsift {

// Every test of the map, numbered. It points into the evidence that it was made from.
struct TestTable {
  std::vector<TestRecord> tests;                 // By TestId.
  std::vector<std::vector<TestId>> batch_tests;  // By batch.
  std::vector<std::vector<TestId>> ids_by_log;   // By log, then by TestKey.
  std::vector<TestMatch> test_matches;           // By file.
  std::vector<TestRange> own_tests;              // By NodeId.
  std::vector<Family> inline_test_families;
  std::deque<std::string> container_names;
};

// Besides the tests that the logs name, the table has one for each test file that an
// `imports:DIR` covers, and for each that imported coverage should have named but does not.
TestTable make_test_table(std::span<const Batch> batches, std::span<const ResolvedLog> logs,
                          const Snapshot& snapshot, const SourceIndex& source, const Rules& rules);

}  // namespace testsift
