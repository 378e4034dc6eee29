#include "lib/base/paths.h"

#include <filesystem>

#include "lib/base/text.h"

namespace testsift {

// Import resolution calls this for every candidate, where std::filesystem is ten times slower.
std::string join_path(std::string_view folder, std::string_view relative) {
  std::string joined(folder);
  while (!relative.empty()) {
    const std::string_view part = take_until(relative, '/');
    if (part.empty() || part == ".") continue;
    if (part == ".." && !joined.empty() && name_of(joined) != "..") {
      joined.resize(folder_of(joined).size());
      continue;
    }
    if (!joined.empty()) joined += '/';
    joined += part;
  }
  return joined;
}

std::string path_from(std::string_view folder, std::string_view path) {
  if (folder.empty()) return path.empty() ? "." : std::string(path);
  return std::filesystem::path(path).lexically_relative(folder).string();
}

}  // namespace testsift
