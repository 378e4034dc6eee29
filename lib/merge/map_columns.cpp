#include <map>

#include "lib/merge/merged_evidence.h"
#include "lib/merge/standing.h"

namespace testsift {
namespace {

// Without an id, a version differs from every other.
FileVersion measured_version(const MergedEvidence& merged, NodeId file) {
  const FileVersion& version = merged.request.snapshot.files[file].version;
  return merged.stale_files.contains(file) ? FileVersion{version.mode} : version;
}

void write_nodes(const MergedEvidence& merged, ColumnSink& sink) {
  const Snapshot& snapshot = merged.request.snapshot;
  const SourceIndex& source = merged.request.source;
  const ImportGraph& graph = source.graph();
  for (NodeId file = 0; file < snapshot.files.size(); ++file) {
    sink.append(Column::paths, merged.path(file));
    sink.append(Column::nodes, encoded(merged.findings.nodes[file]));
    sink.append(Column::versions, encoded(measured_version(merged, file)));
    sink.append(Column::outlines, source.outline_cell(file));
    sink.append(Column::parse_cache, source.cache_cell(file));
  }
  for (size_t hub = 0; hub < graph.hub_names.size(); ++hub) {
    const NodeId node = snapshot.files.size() + hub;
    sink.append(Column::paths, graph.hub_names[hub]);
    sink.append(Column::nodes, encoded(NodeRecord{.own_tests = merged.table.own_tests[node],
                                                  .mentioned_by = source.mentioned_by(node)}));
  }
  for (NodeId node = 0; node < graph.links.size(); ++node) {
    sink.append(Column::importers, encoded(source.importers(node)));
  }
  for (const Wildcard& wildcard : merged.findings.wildcards)
    sink.append(Column::wildcards, encoded(wildcard));
}

// A recording measures child processes, or says of each test that it could not.
std::vector<NodeId> unmeasured_process_starters(const MergedEvidence& merged) {
  std::array<bool, family_count> is_covered{};
  const auto cover = [&](uint32_t batch, Family family) {
    is_covered[static_cast<size_t>(family)] |= merged.batches[batch].origin != Origin::recorded;
  };
  for (const TestRecord& test : merged.table.tests) cover(test.batch, test.family);
  for (const NodeRecord& node : merged.findings.nodes) {
    for (const uint32_t batch : node.measured_by) cover(batch, node.family);
  }
  std::vector<NodeId> starters = merged.findings.process_starters;
  std::erase_if(starters, [&](NodeId file) {
    return !is_covered[static_cast<size_t>(merged.request.source.family(file))];
  });
  return starters;
}

void write_tests(const MergedEvidence& merged, ColumnSink& sink) {
  for (TestId test = 0; test < merged.table.tests.size(); ++test) {
    const TestRecord& record = merged.table.tests[test];
    sink.append(Column::tests, encoded(record) + encoded(record.result.reversal));
    sink.append(Column::sharers, merged.findings.sharers[test].cell());
  }
  for (const std::vector<TestId>& tests : merged.table.batch_tests) {
    sink.append(Column::batch_tests, encoded(tests));
  }
  sink.append(
      Column::standing,
      encoded(find_standing({merged.request.snapshot, merged.request.source, merged.table,
                             merged.request.rules, unmeasured_process_starters(merged),
                             merged.findings.tests_with_children, merged.dotted_test_files})));
}

void write_listings(const MergedEvidence& merged, ColumnSink& sink) {
  std::map<std::string_view, ListedFolder> by_folder;
  for (size_t log = 0; log < merged.logs.size(); ++log) {
    for (const auto& [test, folder] : merged.logs[log].listings) {
      ListedFolder& listed = by_folder.try_emplace(folder, ListedFolder{folder}).first->second;
      if (test == EvidenceLog::outside_tests) {
        listed.outside_tests = true;
      } else {
        listed.tests.push_back(merged.table.ids_by_log[log][test]);
      }
    }
  }
  std::vector<ListedFolder> folders;
  folders.reserve(by_folder.size());
  for (auto& [folder, listed] : by_folder) folders.push_back(std::move(listed));
  sink.append(Column::listed_folders, encoded(folders));
}

}  // namespace

void write_columns(const MergedEvidence& merged, ColumnSink& sink) {
  write_nodes(merged, sink);
  write_tests(merged, sink);
  write_listings(merged, sink);
  write_statements(merged, sink);
  sink.append(Column::own_inputs, encoded(merged.own_inputs));
  sink.append(Column::header, encoded(header_for(merged)));
}

}  // namespace testsift
