#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/imports.h"

namespace testsift {

using ReadFiles = std::function<std::vector<std::optional<std::string>>(std::span<const NodeId>)>;

// A SourceTree::read that gets all files of one name at once. A monorepo has thousands of
// package.json files, and a git call for each would take seconds.
std::function<std::string(NodeId)> manifest_reader(std::span<const std::string_view> paths,
                                                   ReadFiles read_files);

}  // namespace testsift
