// Evidence whose paths have become files, and whose test ids have their final spelling.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/model/evidence.h"
#include "lib/model/snapshot.h"

namespace testsift {

struct ResolvedTest {
  std::string id;
  bool names_container = false;
};

struct ResolvedLog {
  const EvidenceLog* log = nullptr;
  uint32_t batch = 0;
  std::vector<std::optional<NodeId>> files;  // By PathKey.
  std::vector<ResolvedTest> tests;           // By TestKey.

  // The log's entries, grouped by path.
  std::vector<const char*> entries;
  std::vector<size_t> first_entry;  // By PathKey, and one more for the end.

  struct Listing {
    EvidenceLog::TestKey test;
    std::string folder;
  };
  std::vector<Listing> listings;

  [[nodiscard]] std::span<const char* const> entries_of(EvidenceLog::PathKey path) const {
    return std::span(entries).subspan(first_entry[path], first_entry[path + 1] - first_entry[path]);
  }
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
