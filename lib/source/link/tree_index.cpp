#include "lib/source/link/tree_index.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "lib/base/paths.h"
#include "lib/base/patterns.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

template <typename Item>
std::span<const Item> listed(const ByText<std::vector<Item>>& lists, std::string_view key) {
  const auto found = lists.find(key);
  return found == lists.end() ? std::span<const Item>() : found->second;
}

}  // namespace

std::string as_fnmatch(std::string_view glob) {
  std::string pattern;
  while (!glob.empty()) {
    size_t width = 0;
    if (glob.starts_with("**/")) width = 3;
    if (glob[0] == '{') width = glob.find('}') + 1;
    if (glob.substr(1).starts_with('(') && contains("@+?!*", glob.substr(0, 1))) {
      width = glob.find(')') + 1;
    }
    pattern += width == 0 ? glob[0] : '*';
    glob.remove_prefix(std::max<size_t>(width, 1));
  }
  return pattern;
}

TreeIndex::TreeIndex(std::span<const std::string_view> sorted_paths) : paths_(sorted_paths) {
  by_path_.reserve(paths_.size());
  for (NodeId file = 0; file < paths_.size(); ++file) {
    const std::string_view folder = folder_of(paths_[file]);
    by_path_.emplace(paths_[file], file);
    by_name_[name_of(paths_[file])].push_back(file);
    add_folder(folder);
    children_[folder].push_back(file);
  }
}

void TreeIndex::add_folder(std::string_view folder) {
  for (; children_.try_emplace(folder).second && !folder.empty(); folder = folder_of(folder)) {
    folders_by_name_[name_of(folder)].push_back(folder);
  }
}

std::optional<NodeId> TreeIndex::find(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<NodeId> TreeIndex::find(std::string_view folder, std::string_view name) const {
  return find(join_path(folder, name));
}

std::optional<NodeId> TreeIndex::nearest(std::string_view folder, std::string_view name) const {
  if (!by_name_.contains(name)) return std::nullopt;
  for (;; folder = folder_of(folder)) {
    if (const auto file = find(folder, name); file || folder.empty()) return file;
  }
}

NodeList TreeIndex::all_above(std::string_view folder, std::string_view name) const {
  NodeList files;
  while (const auto file = nearest(folder, name)) {
    files.push_back(*file);
    const std::string_view home = folder_of(path(*file));
    if (home.empty()) break;
    folder = folder_of(home);
  }
  return files;
}

std::span<const NodeId> TreeIndex::directly_in(std::string_view folder) const {
  return listed(children_, folder);
}

TreeIndex::Range TreeIndex::under(std::string_view folder) const {
  return starting_with(folder.empty() ? "" : std::string(folder) + '/');
}

TreeIndex::Range TreeIndex::starting_with(std::string_view prefix) const {
  const auto first = std::ranges::lower_bound(paths_, prefix);
  const auto last = std::partition_point(
      first, paths_.end(), [&](std::string_view path) { return path.starts_with(prefix); });
  return Range(first - paths_.begin(), last - paths_.begin());
}

std::span<const NodeId> TreeIndex::named(std::string_view name) const {
  return listed(by_name_, name);
}

std::span<const std::string_view> TreeIndex::folders_named(std::string_view name) const {
  return listed(folders_by_name_, name);
}

NodeList TreeIndex::ending_with(std::string_view suffix) const {
  NodeList files;
  std::ranges::copy_if(named(name_of(suffix)), std::back_inserter(files),
                       [&](NodeId file) { return ends_with_components(paths_[file], suffix); });
  return files;
}

std::vector<std::string_view> TreeIndex::folders_ending_with(std::string_view suffix) const {
  std::vector<std::string_view> folders;
  std::ranges::copy_if(
      folders_named(name_of(suffix)), std::back_inserter(folders),
      [&](std::string_view folder) { return ends_with_components(folder, suffix); });
  return folders;
}

NodeList TreeIndex::matching(std::string_view glob) const {
  const std::string pattern = as_fnmatch(glob);
  // Folders such as `app/[id]` are more common than classes, so the fixed part is tried as text.
  const std::string_view fixed = std::string_view(pattern).substr(0, pattern.find_first_of("*?"));
  const size_t text_size = is_folder(folder_of(fixed)) ? fixed.rfind('/') + 1 : 0;
  const Patterns rest{std::string_view(pattern).substr(text_size)};
  NodeList files;
  for (const NodeId file : starting_with(fixed.substr(0, fixed.find('[', text_size)))) {
    if (rest.matches(paths_[file].substr(text_size))) files.push_back(file);
  }
  return files;
}

bool ends_with_components(std::string_view path, std::string_view suffix) {
  return path.ends_with(suffix) &&
         (path.size() == suffix.size() || path[path.size() - suffix.size() - 1] == '/');
}

std::vector<std::string_view> folders_upward(std::string_view folder) {
  std::vector<std::string_view> folders{folder};
  while (!folders.back().empty()) folders.push_back(folder_of(folders.back()));
  return folders;
}

std::string_view without_leading_dots(std::string_view path) {
  while (path.starts_with('/') || path.starts_with("./") || path.starts_with("../")) {
    take_until(path, '/');
  }
  return path;
}

}  // namespace testsift
