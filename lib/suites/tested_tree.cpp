#include "lib/suites/tested_tree.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/results/junit.h"
#include "lib/base/hash.h"
#include "lib/git/snapshot.h"

namespace testsift {
namespace {

// A snapshot has no id for a link, a large untracked file or an edited submodule.
std::optional<std::string> stamp_of(const fs::path& root, const Snapshot::File& file) {
  if (!file.version.blob.empty()) return file.version.blob;
  const fs::path path = root / file.path;
  if (file.version.mode == FileVersion::symlink) return fs::read_symlink(path);
  if (!file.version.is_file()) return std::nullopt;
  return fmt::format("{} {}", fs::file_size(path),
                     fs::last_write_time(path).time_since_epoch().count());
}

}  // namespace

TestedTree::TestedTree(const Repository& repository, const Rules& rules, const fs::path& map_path,
                       const std::string& revision)
    : repository_(&repository),
      own_outputs_(repository, rules, map_path),
      commit_(require_commit(repository, revision)),
      files_(read_files(commit_)) {}

std::optional<TestedTree::Files> TestedTree::read_files(const std::string& revision) const try {
  const Snapshot snapshot = take_snapshot(*repository_, revision, [&](std::string_view path) {
    return own_outputs_.holds(path, true) || is_junit_report(repository_->root() / path);
  });
  Files files;
  for (const Snapshot::File& file : snapshot.files) {
    if (own_outputs_.is_store(file.path)) continue;
    const std::optional<std::string> stamp = stamp_of(snapshot.root, file);
    if (!stamp) return std::nullopt;
    files.emplace_back(file.path, fmt::format("{:o} {}", file.version.mode, *stamp));
  }
  return files;
} catch (const std::runtime_error&) {
  return std::nullopt;  // A file that cannot be read must not stop the tests.
}

std::string TestedTree::content() const {
  if (!files_) return "";
  uint64_t hash = 0;
  for (const auto& [path, stamp] : *files_) hash = hash_bytes(stamp, hash_bytes(path, hash));
  return fmt::format("{:016x}", hash);
}

bool TestedTree::is_unchanged() const {
  const std::optional<Files> now = read_files("HEAD");
  return files_ && now && std::ranges::includes(*now, *files_);
}

}  // namespace testsift
