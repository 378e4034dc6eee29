// A fresh checkout lacks what git ignores, and the environment still points at the user's. These
// make tests start in the scratch tree, and load its code.
#pragma once

#include <string>
#include <vector>

#include "lib/git/repository.h"

namespace testsift::backtest {

// Links the user's ignored dependency folders, and those in `also`, into `scratch`, and copies
// ignored files such as a generated `_version.py`. Returns the paths that it made.
std::vector<std::string> lend_ignored_paths(const Repository& user, const fs::path& scratch,
                                            const std::vector<std::string>& also);

// Rewrites this process's search paths, and Python's editable installs, from one root to the other.
void redirect_environment(const fs::path& user, const fs::path& scratch,
                          const std::vector<std::string>& lent);

}  // namespace testsift::backtest
