// Paths that do not start at any folder we know: another machine's checkout, a container's
// mount, an installed copy, a Go import path. No single path can tell where the checkout was,
// so they vote:
//
//   /builds/app/src/a.py   ends like src/a.py       votes  /builds/app -> the root
//   /builds/app/src/b.py   ends like src/b.py       votes  /builds/app -> the root
//   /usr/lib/python/b.py   ends like src/b.py too   votes  /usr/lib/python -> src, and loses
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/merge/suffix_index.h"

namespace testsift {

struct ForeignPaths {
  std::span<const std::string> paths;  // Without a leading slash.
  // Folders where the project may be. They settle a tie, and the first beats the rest if chosen.
  std::span<const std::string> likely_folders;
  bool first_is_chosen = false;
  bool others_resolved = false;  // Then these are mostly third-party, and need stronger proof.
};

// For each path, the files that fit it equally well: none, one, or an ambiguous few.
std::vector<std::vector<NodeId>> match_foreign_paths(const ForeignPaths& request,
                                                     const Snapshot& snapshot, SuffixIndex& index);

}  // namespace testsift
