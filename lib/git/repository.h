// Git, asked through its own program. That reads every form of checkout that git can make, and
// a call costs less than libgit2 takes to initialise.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/process.h"
#include "lib/model/file_version.h"

namespace testsift {

struct TreeEntry {
  std::string path;
  FileVersion version;
};

struct TreeDifference {
  std::string path;
  FileVersion before;
  FileVersion after;
};

// Everything here throws Failure if git fails. Commits are full ids.
class Repository {
 public:
  // The checkout around the current folder.
  static Repository discover();

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] const std::string& current_folder() const { return current_folder_; }
  [[nodiscard]] bool is_shallow() const { return is_shallow_; }

  // Where a path on disk is in the repository, if it is. Only its last part may be a link.
  [[nodiscard]] std::optional<std::string> locate(const fs::path& path) const;

  // For each revision, its commit if it has one here.
  [[nodiscard]] std::vector<std::optional<std::string>> find_commits(
      std::span<const std::string> revisions) const;
  [[nodiscard]] std::vector<std::string> merge_bases(const std::string& one,
                                                     const std::string& other) const;
  [[nodiscard]] bool is_ancestor(const std::string& ancestor, const std::string& commit) const;

  // Sorted by path, without folders.
  [[nodiscard]] std::vector<TreeEntry> list_tree(const std::string& commit) const;
  [[nodiscard]] FileVersion version_in(const std::string& commit, const std::string& path) const;
  [[nodiscard]] std::vector<TreeDifference> compare(const std::string& before,
                                                    const std::string& after) const;

  // Nothing for a blob that is not here.
  [[nodiscard]] std::vector<std::optional<std::string>> read_blobs(
      std::span<const std::string> blobs) const;

  // The ids that regular files on disk would get if they were added.
  [[nodiscard]] std::vector<std::string> hash_files(std::span<const std::string> paths) const;

  [[nodiscard]] Process start(std::vector<std::string> arguments, std::string input = {}) const;

  // The output of a command that must succeed.
  static std::string output_of(Process process);

 private:
  fs::path root_;
  std::string current_folder_;
  bool is_shallow_ = false;
};

// Reads the mode and id as git prints them, where all zeros stand for none.
FileVersion parse_version(std::string_view mode, std::string_view blob);

}  // namespace testsift
