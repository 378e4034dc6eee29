#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/file_version.h"
#include "lib/model/impact_map.h"

namespace testsift {

// The files that a map describes: a commit's, with uncommitted work laid over them.
struct Snapshot {
  struct File {
    std::string path;
    FileVersion version;
    std::optional<FileVersion> committed;  // Set only if it differs from `version`.
  };

  std::filesystem::path root;
  std::string commit;
  bool is_checked_out = false;  // The files on disk are these.
  std::vector<File> files;      // Sorted by path. A file's position is its NodeId.
  std::vector<DirtyFile> deleted;

  [[nodiscard]] std::optional<NodeId> find(std::string_view path) const;
  [[nodiscard]] bool has_folder(std::string_view folder) const;

  // The path from the root to an absolute path without links, if it is inside.
  [[nodiscard]] std::optional<std::string> locate(const std::string& absolute) const;
};

}  // namespace testsift
