#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/changes/own_outputs.h"

namespace testsift {

// The files that tests run on: a commit's, and any uncommitted edits. Our own outputs and
// untracked JUnit reports are no part of them.
class TestedTree {
 public:
  // Throws Failure if the revision names no commit.
  TestedTree(const Repository& repository, const Rules& rules, const fs::path& map_path,
             const std::string& revision = "HEAD");

  [[nodiscard]] const std::string& commit() const { return commit_; }

  // A hash of the files, which committing them does not change. Empty if it is unknown.
  [[nodiscard]] std::string content() const;

  // Whether each is still as it was. Files that have appeared are taken for what the tests wrote.
  [[nodiscard]] bool is_unchanged() const;

 private:
  // By path, in order: the mode and what stands for the bytes.
  using Files = std::vector<std::pair<std::string, std::string>>;

  [[nodiscard]] std::optional<Files> read_files(const std::string& revision) const;

  const Repository* repository_;
  OwnOutputs own_outputs_;
  std::string commit_;
  std::optional<Files> files_;
};

}  // namespace testsift
