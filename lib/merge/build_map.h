#pragma once

#include <functional>
#include <span>

#include "lib/merge/merge.h"

namespace testsift {

struct BuildRequest {
  const Repository& repository;
  const Snapshot& snapshot;
  const Rules& rules;
  fs::path map_path;
  fs::path root;  // `--root`, made absolute, or empty.
  const ProgressListener& listener;
};

// Replaces the map at `map_path`. If it throws Failure, the previous map is whole.
MergeSummary build_map(const BuildRequest& request, std::span<const Evidence> evidence);

// The same, but reads the source while `gather` is at work.
MergeSummary build_map(const BuildRequest& request,
                       const std::function<std::span<const Evidence>()>& gather);

}  // namespace testsift
