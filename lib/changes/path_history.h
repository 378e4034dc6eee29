// The change set, before the map is asked what it means.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "lib/git/repository.h"
#include "lib/git/worktree.h"
#include "lib/model/impact_map.h"

namespace testsift {

// Every version of a path that matters: at each merge base, at HEAD, staged and on disk. The
// measured version is compared with them all, so no difference between any two goes unseen.
struct PathHistory {
  std::vector<FileVersion> versions;  // The last is what the tests would run.
  bool is_committed = false;          // It changed on this branch.
  bool is_uncommitted = false;
  bool is_untracked = false;
  bool is_named = false;  // On the command line, and so changed throughout.

  [[nodiscard]] bool is_drift() const { return !is_committed && !is_uncommitted && !is_named; }
};

using ChangeSet = std::map<std::string, PathHistory>;

// Call these in this order, as each assumes that it has the latest word so far.
void add_committed(ChangeSet& changes, std::span<const TreeDifference> base_to_head);
void add_uncommitted(ChangeSet& changes, std::span<const UncommittedChange> worktree);
void add_named(ChangeSet& changes, const std::string& path, const FileVersion& version);

// These add earlier versions.
void add_drift(ChangeSet& changes, std::span<const TreeDifference> map_to_base);
void add_dirty_at_build(ChangeSet& changes, const ImpactMap& map);

}  // namespace testsift
