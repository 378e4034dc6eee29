#include "lib/model/snapshot.h"

#include <algorithm>

#include "lib/base/paths.h"

namespace testsift {

std::optional<NodeId> Snapshot::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files, path, std::less<>{}, &File::path);
  if (found == files.end() || found->path != path) return std::nullopt;
  return found - files.begin();
}

bool Snapshot::has_folder(std::string_view folder) const {
  if (folder.empty()) return true;
  const std::string prefix = std::string(folder) + '/';
  const auto found = std::ranges::lower_bound(files, prefix, {}, &File::path);
  return found != files.end() && found->path.starts_with(prefix);
}

std::optional<std::string> Snapshot::locate(const std::string& absolute) const {
  const std::string path = join_path("", absolute);
  const std::string_view top = std::string_view(root.native()).substr(1);
  if (!is_under(path, top)) return std::nullopt;
  return join_path("", std::string_view(path).substr(top.size()));
}

}  // namespace testsift
