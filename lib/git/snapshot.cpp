#include "lib/git/snapshot.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/git/worktree.h"

namespace testsift {
namespace {

// A larger untracked file is most likely a coverage report, and slow to hash.
constexpr uintmax_t largest_hashed_untracked_file = uintmax_t{1} << 20;

// What is left without an id, such as a link, differs from every other version.
void hash_contents(const Repository& repository, std::vector<UncommittedChange>& changes) {
  const auto needs_hash = [&](const UncommittedChange& change) {
    std::error_code gone;
    return change.on_disk.is_file() && change.on_disk.blob.empty() &&
           (!change.untracked ||
            fs::file_size(repository.root() / change.path, gone) <= largest_hashed_untracked_file);
  };
  std::vector<UncommittedChange*> unhashed;
  std::vector<std::string> paths;
  for (UncommittedChange& change : changes) {
    if (!needs_hash(change)) continue;
    unhashed.push_back(&change);
    paths.push_back(change.path);
  }
  const std::vector<std::string> blobs = repository.hash_files(paths);
  for (size_t i = 0; i < unhashed.size(); ++i) unhashed[i]->on_disk.blob = blobs.at(i);
}

void lay_over(Snapshot& snapshot, const std::vector<UncommittedChange>& changes) {
  std::vector<Snapshot::File> added;
  for (const UncommittedChange& change : changes) {
    const std::optional<NodeId> known = snapshot.find(change.path);
    if (!known) {
      if (change.on_disk.exists()) added.push_back({change.path, change.on_disk, FileVersion{}});
      continue;
    }
    Snapshot::File& file = snapshot.files[*known];
    if (!change.on_disk.exists()) snapshot.deleted.push_back({file.path, file.version});
    if (change.on_disk != file.version)
      file.committed = std::exchange(file.version, change.on_disk);
  }
  std::vector<Snapshot::File>& files = snapshot.files;
  std::erase_if(files, [](const Snapshot::File& file) { return !file.version.exists(); });
  const auto first_added = files.insert(files.end(), added.begin(), added.end());
  std::ranges::inplace_merge(files, first_added, {}, &Snapshot::File::path);
}

Failure no_such_commit(const std::string& revision, bool has_commits) {
  return {fmt::format("{} names no commit here", revision),
          has_commits ? "check the name, or fetch that commit" : "make a first commit"};
}

}  // namespace

std::string require_commit(const Repository& repository, const std::string& revision) {
  const std::optional<std::string> commit = repository.find_commits({&revision, 1})[0];
  if (!commit) throw no_such_commit(revision, revision != "HEAD");
  return *commit;
}

Snapshot take_snapshot(const Repository& repository, const std::string& revision,
                       const std::function<bool(std::string_view)>& is_litter) {
  WorktreeQuery worktree(repository);
  const auto commits = repository.find_commits(std::vector<std::string>{revision, "HEAD"});
  if (!commits[0]) throw no_such_commit(revision, commits[1].has_value());
  Snapshot snapshot{
      .root = repository.root(), .commit = *commits[0], .is_checked_out = commits[0] == commits[1]};
  std::vector<TreeEntry> tree = repository.list_tree(snapshot.commit);
  snapshot.files.reserve(tree.size());
  for (TreeEntry& entry : tree) {
    snapshot.files.push_back({std::move(entry.path), std::move(entry.version)});
  }
  if (!snapshot.is_checked_out) return snapshot;

  std::vector<UncommittedChange> changes = worktree.wait();
  std::erase_if(changes, [&](const UncommittedChange& change) {
    return change.untracked && is_litter(change.path);
  });
  hash_contents(repository, changes);
  lay_over(snapshot, changes);
  return snapshot;
}

}  // namespace testsift
