#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "lib/git/repository.h"
#include "lib/model/snapshot.h"

namespace testsift {

// Throws Failure if the revision names none.
std::string require_commit(const Repository& repository, const std::string& revision);

// The files of `revision`. If that is what is checked out, tests ran on the files on disk, so
// those are taken, but for the untracked ones that `is_litter` accepts.
Snapshot take_snapshot(const Repository& repository, const std::string& revision,
                       const std::function<bool(std::string_view)>& is_litter);

}  // namespace testsift
