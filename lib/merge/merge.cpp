#include "lib/merge/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/merge/merged_evidence.h"

namespace testsift {
namespace {

void add_batch(MergedEvidence& merged, const Evidence& evidence) {
  const Snapshot& snapshot = merged.request.snapshot;
  // A suite's coverage is as likely to start at the suite's root as `--root` would make it.
  fs::path root = merged.request.root;
  for (const uint32_t suite : suites_named(merged.request.rules, evidence.suite)) {
    const std::optional<std::string>& own = merged.request.rules.suites[suite].root;
    if (root.empty() && own) root = snapshot.root / *own;
  }
  ResolvedEvidence resolved = resolve_evidence(evidence, merged.batches.size(), snapshot, root);
  std::ranges::move(resolved.logs, std::back_inserter(merged.logs));
  append(merged.dotted_test_files, resolved.dotted_test_files);
  merged.stale_files.insert(resolved.stale_files.begin(), resolved.stale_files.end());

  for (const std::string& input : evidence.input_files) {
    if (std::optional<std::string> inside = snapshot.locate(input))
      merged.own_inputs.insert(*inside);
  }

  const bool has_scope = evidence.origin == Origin::imports_only;
  merged.batches.push_back({evidence.suite, evidence.runner, evidence.origin, evidence.traced_opens,
                            evidence.isolated, evidence.lossy,
                            has_scope ? snapshot.locate(evidence.folder).value_or("") : "",
                            evidence.shard});
  if (evidence.origin == Origin::imported && !resolved.outside_paths.empty()) {
    merged.summary.notes.push_back(
        fmt::format("{}: {} of {} fell outside the repository, such as {}", evidence.label,
                    resolved.outside_paths.size(), counted(resolved.path_count, "path"),
                    resolved.outside_paths[0]));
  }
  if (!resolved.stale_files.empty()) {
    merged.summary.notes.push_back(fmt::format(
        "{}: {} changed after the tests ran, such as {}, and will count as changed", evidence.label,
        counted(resolved.stale_files.size(), "file"), merged.path(resolved.stale_files[0])));
  }
}

void require_tests_in_scopes(const MergedEvidence& merged) {
  for (size_t batch = 0; batch < merged.batches.size(); ++batch) {
    if (merged.batches[batch].origin != Origin::imports_only ||
        !merged.table.batch_tests[batch].empty()) {
      continue;
    }
    throw Failure(
        fmt::format("{} has no Go package and no test file", merged.request.evidence[batch].label),
        "name a folder with tests, or list their files under a suite's \"tests\"");
  }
}

void assign_suites(MergedEvidence& merged) {
  if (merged.request.rules.suites.empty()) return;
  const TestRecord* previous = nullptr;
  for (const TestRecord& test : merged.table.tests) {
    const bool is_alike = previous != nullptr && previous->suite == test.suite &&
                          container_of(previous->id) == container_of(test.id);
    merged.suites_by_test.push_back(is_alike ? merged.suites_by_test.back()
                                             : suites_of(merged.request.rules, test));
    previous = &test;
  }
}

}  // namespace

MergeSummary merge(const MergeRequest& request, ColumnSink& sink) {
  MergedEvidence merged{request};
  for (const Evidence& evidence : request.evidence) add_batch(merged, evidence);
  merged.table =
      make_test_table(merged.batches, merged.logs, request.snapshot, request.source, request.rules);
  require_tests_in_scopes(merged);
  assign_suites(merged);
  merged.findings = merge_files(
      {request.snapshot, request.source, request.rules, request.evidence, merged.logs, merged.table,
       merged.suites_by_test,
       has_unusual_test_names(merged.table, request.snapshot, request.source), request.listener},
      sink);
  vet(merged);

  // The evidence is now accepted.
  write_columns(merged, sink);
  merged.summary.tests = merged.table.tests.size();
  merged.summary.files = std::ranges::count_if(
      merged.findings.nodes, [](const NodeRecord& node) { return !node.measured_by.empty(); });
  return std::move(merged.summary);
}

}  // namespace testsift
