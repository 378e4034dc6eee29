#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/imports.h"

namespace testsift {

// The files of one commit.
struct SourceTree {
  std::span<const std::string_view> paths;  // Sorted. A file's position is its NodeId.
  std::span<const std::vector<Import>> imports;
  // For manifests such as tsconfig.json. It may be slow, and is called from one thread at a time.
  std::function<std::string(NodeId)> read;
};

// Resolves every file's imports.
ImportGraph link_imports(const SourceTree& tree);

// A package as `go list` sees it.
struct GoPackage {
  std::string folder;         // Relative to the repository.
  std::vector<NodeId> files;  // All that it compiles or embeds, its tests' files too.
  // The hub that depends on all that its tests compile. No other node depends on it.
  NodeId test_binary = 0;
};

// Asks `go list` about the modules under `folder`, adds what it knows to `graph`, and returns
// their packages: none if there is no module. Throws Failure if `go` is missing or fails.
std::vector<GoPackage> link_go_packages(const std::filesystem::path& repository,
                                        std::string_view folder, const SourceTree& tree,
                                        ImportGraph& graph);

}  // namespace testsift
