#pragma once

#include <functional>
#include <string>
#include <vector>

namespace testsift {

// The sorted paths from `folder` of the files at any depth that `accepts`, which is called from
// many threads. Links to folders are followed, unless they lead to or above one that is walked
// anyway. Throws Failure if a folder cannot be listed, or an accepted file is not a regular one.
std::vector<std::string> files_under(const std::string& folder,
                                     const std::function<bool(const std::string& path)>& accepts);

}  // namespace testsift
