#include "lib/changes/path_history.h"

namespace testsift {

void add_committed(ChangeSet& changes, std::span<const TreeDifference> base_to_head) {
  for (const TreeDifference& difference : base_to_head) {
    PathHistory& history = changes[difference.path];
    history.is_committed = true;
    history.versions.insert(history.versions.end(), {difference.before, difference.after});
  }
}

void add_uncommitted(ChangeSet& changes, std::span<const UncommittedChange> worktree) {
  for (const UncommittedChange& change : worktree) {
    PathHistory& history = changes[change.path];
    history.is_uncommitted = true;
    history.is_untracked = change.untracked && !history.is_committed;
    history.versions.insert(history.versions.end(),
                            {change.committed, change.staged, change.on_disk});
  }
}

void add_named(ChangeSet& changes, const std::string& path, const FileVersion& version) {
  PathHistory& history = changes[path];
  history.is_named = true;
  history.versions.push_back(version);
}

void add_drift(ChangeSet& changes, std::span<const TreeDifference> map_to_base) {
  for (const TreeDifference& difference : map_to_base) {
    std::vector<FileVersion>& versions = changes[difference.path].versions;
    versions.insert(versions.begin(), difference.after);
  }
}

void add_dirty_at_build(ChangeSet& changes, const ImpactMap& map) {
  for (const DirtyFile& dirty : map.header().dirty_files) {
    // A path that no comparison found is as it was committed, which is not what was measured.
    const auto [entry, is_new] = changes.try_emplace(dirty.path, PathHistory{{dirty.committed}});
    if (is_new || !entry->second.is_drift()) continue;
    const std::optional<NodeId> file = map.find_file(dirty.path);
    const FileVersion measured = file ? map.version(*file) : FileVersion{};
    if (entry->second.versions.back() == measured) changes.erase(entry);
  }
}

}  // namespace testsift
