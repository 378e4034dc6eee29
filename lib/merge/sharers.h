// Which tests ran a file's sharing code, and who may reuse what that code kept.
#pragma once

#include <vector>

#include "lib/merge/merged_file.h"

namespace testsift {

struct SharingRun {
  Sharer sharer;
  std::vector<TestId> tests;
};

std::vector<SharingRun> find_sharing_runs(NodeId id, Family family, const MergedFile& file,
                                          const Outline& outline);

// Whether it has sharing code that coverage cannot show to have run.
bool has_unmeasured_sharing(const MergedFile& file, const Outline& outline);

}  // namespace testsift
