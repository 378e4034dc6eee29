// Evidence whose paths have become files, and whose test ids have their final spelling.
#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <vector>

#include "lib/model/evidence.h"
#include "lib/model/snapshot.h"

namespace testsift {

struct ResolvedTest {
  std::string_view id;  // Of the log, or of ResolvedLog::respelt_ids.
  bool names_container = false;
};

struct ResolvedLog {
  const EvidenceLog* log = nullptr;
  uint32_t batch = 0;
  std::vector<std::optional<NodeId>> files;  // By PathKey.
  std::vector<ResolvedTest> tests;           // By TestKey.
  std::forward_list<std::string> respelt_ids;

  struct Listing {
    EvidenceLog::TestKey test;
    std::string folder;
  };
  std::vector<Listing> listings;
};

struct ResolvedEvidence {
  std::vector<ResolvedLog> logs;
  size_t path_count = 0;
  std::vector<std::string> outside_paths;
  bool has_comparable_times = false;
  std::vector<NodeId> stale_files;  // Edited since they were measured.
  // Files that hold tests named by dotted path. Such a name omits the subclass that ran the test.
  std::vector<NodeId> dotted_test_files;
};

// Throws Failure if a path is ambiguous, or if imported evidence names no test or no file here.
ResolvedEvidence resolve_evidence(const Evidence& evidence, uint32_t batch,
                                  const Snapshot& snapshot, const std::filesystem::path& root);

}  // namespace testsift
