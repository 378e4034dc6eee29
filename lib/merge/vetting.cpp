#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/merge/merged_evidence.h"

namespace testsift {
namespace {

constexpr std::string_view sysmon_cure =
    "collect it again with `COVERAGE_CORE=ctrace pytest --cov --cov-context=test`";

bool is_checked(const MergedEvidence& merged, NodeId file) {
  return merged.request.snapshot.files[file].version.is_file() &&
         !merged.stale_files.contains(file) &&
         !is_exempt_from_line_checks(merged.request.rules, merged.path(file));
}

void check_line_counts(const MergedEvidence& merged) {
  SourceIndex& source = merged.request.source;
  std::vector<NodeId> files;
  for (NodeId file = 0; file < merged.request.snapshot.files.size(); ++file) {
    const auto is_imported = [&](uint32_t batch) {
      return merged.batches[batch].origin == Origin::imported;
    };
    if (merged.findings.last_line_run[file] != 0 && is_checked(merged, file) &&
        std::ranges::all_of(merged.findings.nodes[file].measured_by, is_imported)) {
      files.push_back(file);
    }
  }
  source.read(files);
  for (const NodeId file : files) {
    std::vector<std::string_view> labels;
    for (const uint32_t batch : merged.findings.nodes[file].measured_by) {
      labels.push_back(merged.request.evidence[batch].label);
    }
    check_line_count(labels, merged.path(file), merged.findings.last_line_run[file],
                     source.line_count(file));
  }
}

void check_checksums(const MergedEvidence& merged) {
  for (const ResolvedLog& log : merged.logs) {
    std::vector<NodeId> files;
    std::vector<std::span<const EvidenceLog::LineChecksum>> checksums;
    for (const auto& [key, list] : log.log->checksums) {
      if (!log.files[key] || !is_checked(merged, *log.files[key])) continue;
      files.push_back(*log.files[key]);
      checksums.emplace_back(list);
    }
    const std::vector<std::optional<std::string>> texts = merged.request.source.contents(files);
    for (size_t i = 0; i < files.size(); ++i) {
      check_line_checksums(merged.request.evidence[log.batch].label, merged.path(files[i]),
                           texts[i].value_or(""), checksums[i]);
    }
  }
}

void judge_completeness(MergedEvidence& merged) {
  using Finding = FirstTestOnlyDetector::Finding;
  for (size_t batch = 0; batch < merged.batches.size(); ++batch) {
    const Evidence& evidence = merged.request.evidence[batch];
    if (!evidence.from_coverage_py || merged.findings.completeness[batch] == Finding::complete)
      continue;
    if (merged.findings.completeness[batch] == Finding::first_test_only) {
      throw Failure(fmt::format("{} credits each line to the first test that ran it, as "
                                "coverage.py's sysmon core does, so tests would be missed",
                                evidence.label),
                    std::string(sysmon_cure));
    }
    merged.batches[batch].lossy = true;
    merged.summary.notes.push_back(fmt::format(
        "{} may credit each line to its first test only, so edits will select all the tests that "
        "import the file; if coverage.py used its sysmon core, {}",
        evidence.label, sysmon_cure));
  }
}

}  // namespace

void vet(MergedEvidence& merged) {
  check_line_counts(merged);
  check_checksums(merged);
  judge_completeness(merged);
}

}  // namespace testsift
