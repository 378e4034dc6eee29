#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/merge/source_index.h"
#include "lib/model/evidence.h"
#include "lib/model/rules.h"

namespace testsift {

struct MergeRequest {
  const Snapshot& snapshot;
  const Rules& rules;
  SourceIndex& source;
  std::span<const Evidence> evidence;
  fs::path root;  // `--root`, made absolute, or empty.
  const ProgressListener& listener;
};

struct MergeSummary {
  size_t tests = 0;
  size_t files = 0;  // Those that the evidence mentions.
  std::vector<std::string> notes;
};

// Writes every column of a map. Throws Failure on evidence that cannot be trusted.
MergeSummary merge(const MergeRequest& request, ColumnSink& sink);

}  // namespace testsift
