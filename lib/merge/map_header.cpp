#include <algorithm>
#include <ctime>
#include <map>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/merge/merged_evidence.h"
#include "lib/source/facts.h"

namespace testsift {
namespace {

// An uncommitted file that no test is tied to, such as a build log, may come and go.
bool is_bystander(const MergedEvidence& merged, NodeId file) {
  const NodeRecord& node = merged.findings.nodes[file];
  return merged.request.snapshot.files[file].committed == FileVersion{} &&
         node.measured_by.empty() && node.own_tests.empty() &&
         merged.request.source.importers(file).empty() &&
         !merged.request.rules.always_run.matches(merged.path(file));
}

std::vector<DirtyFile> dirty_files(const MergedEvidence& merged) {
  const Snapshot& snapshot = merged.request.snapshot;
  std::vector<DirtyFile> dirty = snapshot.deleted;
  for (NodeId id = 0; id < snapshot.files.size(); ++id) {
    const Snapshot::File& file = snapshot.files[id];
    if (!file.committed && !merged.stale_files.contains(id)) continue;
    if (merged.own_inputs.contains(file.path) || is_bystander(merged, id)) continue;
    dirty.push_back({file.path, file.committed.value_or(file.version)});
  }
  return dirty;
}

std::vector<MappedSuite> mapped_suites(const MergedEvidence& merged) {
  const std::vector<Suite>& suites = merged.request.rules.suites;
  std::map<uint32_t, MappedSuite> by_index;
  for (TestId test = 0; test < merged.suites_by_test.size(); ++test) {
    for (const uint32_t index : merged.suites_by_test[test]) {
      MappedSuite& suite = by_index[index];
      suite.name = suites[index].name;
      ++suite.test_count;
      suite.microseconds += merged.table.tests[test].result.microseconds.value_or(0);
    }
  }
  for (const auto& [user, owner] : merged.findings.suite_uses) {
    if (user != owner && by_index.contains(user)) by_index[user].uses.push_back(suites[owner].name);
  }
  std::vector<MappedSuite> mapped;
  mapped.reserve(by_index.size());
  for (auto& [index, suite] : by_index) mapped.push_back(std::move(suite));
  return mapped;
}

std::vector<std::string> prose_test_extensions(const MergedEvidence& merged) {
  std::vector<std::string> extensions;
  for (NodeId file = 0; file < merged.request.snapshot.files.size(); ++file) {
    const std::string& path = merged.path(file);
    if (!merged.table.own_tests[file].empty() &&
        merged.request.rules.default_ignore.matches(path)) {
      extensions.emplace_back(extension_of(path));
    }
  }
  sort_distinct(extensions);
  return extensions;
}

}  // namespace

MapHeader header_for(const MergedEvidence& merged) {
  MapHeader header{.batches = merged.batches};
  const Snapshot& snapshot = merged.request.snapshot;
  const SourceIndex& source = merged.request.source;
  header.commit = snapshot.commit;
  header.built_at = std::time(nullptr);
  for (const Evidence& evidence : merged.request.evidence) {
    header.built_at = std::min(header.built_at, evidence.built_at.value_or(header.built_at));
  }
  header.facts_version = facts_version;
  header.file_count = snapshot.files.size();
  header.node_count = source.graph().links.size();
  header.test_count = merged.table.tests.size();
  for (const TestRecord& test : merged.table.tests) {
    header.microseconds += test.result.microseconds.value_or(0);
  }
  header.suites = mapped_suites(merged);
  header.dirty_files = dirty_files(merged);
  header.unmeasured_sharers = merged.findings.unmeasured_sharers;
  header.mentioned_globs = source.graph().mentioned_globs;
  header.inline_test_families = merged.table.inline_test_families;
  header.prose_test_extensions = prose_test_extensions(merged);
  return header;
}

}  // namespace testsift
