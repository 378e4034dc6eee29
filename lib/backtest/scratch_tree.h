// The checkout in which a backtest works. It is a clone that borrows the user's objects, since
// `git worktree` would leave an entry in their repository, and share its refs and hooks.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "lib/git/repository.h"

namespace testsift::backtest {

// A commit, or a commit with a fault in its files.
struct Tree {
  std::string commit;
  std::string patch;

  bool operator==(const Tree&) const = default;
};

// Removes a folder once this process and those forked from it have ended, however they end.
class Janitor {
 public:
  explicit Janitor(const fs::path& folder);

 private:
  Descriptor lifeline_;
};

class ScratchTree {
 public:
  // Checks out `commit`, and moves this process and its environment there.
  ScratchTree(const Repository& user, const std::string& commit,
              const std::vector<std::string>& links);
  ScratchTree(const ScratchTree&) = delete;
  ScratchTree& operator=(const ScratchTree&) = delete;
  ~ScratchTree();

  [[nodiscard]] const Repository& repository() const { return repository_; }
  [[nodiscard]] const fs::path& temporary_folder() const { return folder_.path(); }

  // The output of a git command that must succeed.
  [[nodiscard]] std::string git(std::vector<std::string> arguments, std::string input = {}) const;

  // Also removes what tests have left, unless git ignores it.
  void check_out(const Tree& tree);

  // Tests are about to run. What they cache must not pass for a later version's.
  void note_a_run() { is_cached_ = true; }

 private:
  void check_out_submodules(const std::string& commit) const;

  fs::path user_root_;
  fs::path first_folder_;
  ScratchFolder folder_;
  Janitor janitor_;
  Repository repository_;
  std::chrono::steady_clock::time_point written_at_;
  bool is_cached_ = false;
};

}  // namespace testsift::backtest
