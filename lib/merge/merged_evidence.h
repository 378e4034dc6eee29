// What a merge has learnt, and the stages that take it from there.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "lib/merge/file_pass.h"
#include "lib/merge/merge.h"

namespace testsift {

struct MergedEvidence {
  const MergeRequest& request;
  std::vector<Batch> batches;
  std::vector<ResolvedLog> logs;
  std::vector<NodeId> dotted_test_files;
  std::set<NodeId> stale_files;
  std::set<std::string> own_inputs;
  TestTable table;
  std::vector<SuiteList> suites_by_test;  // Empty without configured suites.
  FileFindings findings;
  MergeSummary summary;

  [[nodiscard]] const std::string& path(NodeId file) const {
    return request.snapshot.files[file].path;
  }
};

// Throws Failure on coverage that cannot be trusted, and marks the batches that may be lossy.
void vet(MergedEvidence& merged);

// Every column but those that `merge_files` wrote.
void write_columns(const MergedEvidence& merged, ColumnSink& sink);

// The statements of recorded files, and the index of their names.
void write_statements(const MergedEvidence& merged, ColumnSink& sink);

MapHeader header_for(const MergedEvidence& merged);

}  // namespace testsift
