#pragma once

#include <string>
#include <vector>

#include "lib/git/repository.h"

namespace testsift {

// A path whose index entry or file on disk differs from HEAD.
struct UncommittedChange {
  std::string path;
  FileVersion committed;
  FileVersion staged;
  FileVersion on_disk;
  bool untracked = false;  // Neither committed nor staged.
};

// Starts asking git at once, so that the slowest step runs beside everything else.
class WorktreeQuery {
 public:
  explicit WorktreeQuery(const Repository& repository);

  // Sorted by path. Call it once.
  std::vector<UncommittedChange> wait();

 private:
  const Repository* repository_;
  Process status_;
  Process index_flags_;
};

// The version on disk, without its id.
FileVersion version_on_disk(const Repository& repository, std::string_view path);

}  // namespace testsift
