#include "lib/merge/path_resolver.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/merge/foreign_paths.h"

namespace testsift {
namespace {

constexpr size_t most_candidates_shown = 5;

template <typename T>
void add_once(std::vector<T>& list, const std::type_identity_t<T>& item) {
  if (!holds(list, item)) list.push_back(item);
}

bool has_drive_letter(std::string_view path) {
  return path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 &&
         path[1] == ':' && (path[2] == '/' || path[2] == '\\');
}

// "file:///C:/my%20app/a.js" is "C:/my app/a.js". Other text stays as it is.
std::string without_url_syntax(std::string_view text) {
  constexpr std::string_view scheme = "file://";
  if (!text.starts_with(scheme)) return std::string(text);
  std::string path;
  for (text.remove_prefix(scheme.size()); !text.empty();) {
    uint8_t byte = 0;
    const bool is_escape = text[0] == '%' && text.size() >= 3 &&
                           std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
    path += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return path.starts_with('/') && has_drive_letter(path.substr(1)) ? path.substr(1) : path;
}

}  // namespace

struct PathResolver::Spelling {
  std::string path;  // With forward slashes, and none in front.
  bool is_absolute = false;
  bool from_windows = false;  // Where letter case does not count.
  fs::path report_folder;     // Empty for the evidence's own.
};

PathResolver::PathResolver(const Snapshot& snapshot, const Evidence& evidence, const fs::path& root)
    : snapshot_(&snapshot),
      evidence_(&evidence),
      folders_(folders_from(evidence.folder)),
      exact_index_(snapshot, false),
      caseless_index_(snapshot, true) {
  for (const Snapshot::File& file : snapshot.files) {
    if (!contains(file.path, "\\")) continue;
    for (const std::string_view name : split(file.path, '/')) names_near_backslashes_.insert(name);
  }
  if (!root.empty() && !evidence.folder.empty()) {
    chosen_folder_ = snapshot.locate(root);
    if (chosen_folder_) {
      likely_folders_.push_back(*chosen_folder_);
    } else {
      foreign_root_ = parse(root.native()).path;
    }
  }
  for (const std::string& folder : folders_) add_once(likely_folders_, folder);
}

bool PathResolver::has_backslash_separator(std::string_view path) const {
  return contains(path, "\\") && std::ranges::any_of(split(path, '/'), [&](std::string_view name) {
           return contains(name, "\\") && !names_near_backslashes_.contains(name);
         });
}

PathResolver::Spelling PathResolver::parse(std::string_view text) const {
  Spelling spelling;
  if (text.find('\0') != std::string_view::npos) spelling.report_folder = take_until(text, '\0');
  std::string path = without_url_syntax(text);
  spelling.from_windows = has_drive_letter(path) || has_backslash_separator(path);
  if (spelling.from_windows) std::ranges::replace(path, '\\', '/');
  spelling.is_absolute = path.starts_with('/') || has_drive_letter(path);
  spelling.path = join_path("", path);
  if (spelling.is_absolute && !foreign_root_.empty() && is_under(spelling.path, foreign_root_)) {
    spelling.path = join_path(snapshot_->root.relative_path().native(),
                              std::string_view(spelling.path).substr(foreign_root_.size()));
  }
  return spelling;
}

std::vector<std::string> PathResolver::folders_from(const fs::path& folder) const {
  std::vector<std::string> folders = {""};
  const std::string inside = snapshot_->locate(folder).value_or("");
  for (std::string_view above = inside; !above.empty(); above = folder_of(above)) {
    folders.emplace_back(above);
  }
  return folders;
}

std::optional<NodeId> PathResolver::find_through_links(const fs::path& path) const {
  std::error_code absent;
  if (!fs::exists(path, absent)) return std::nullopt;  // One system call, not one for each folder.
  const fs::path real = fs::canonical(path, absent);
  const std::optional<std::string> inside = absent ? std::nullopt : snapshot_->locate(real);
  return inside ? snapshot_->find(*inside) : std::nullopt;
}

// What ran through a link is the link's target.
std::optional<NodeId> PathResolver::find(const std::string& path, bool ignore_case) {
  const std::optional<NodeId> file = (ignore_case ? caseless_index_ : exact_index_).find(path);
  if (!file || snapshot_->files[*file].version.mode != FileVersion::symlink) return file;
  return find_through_links(snapshot_->root / snapshot_->files[*file].path).value_or(*file);
}

std::vector<NodeId> PathResolver::match_directly(const Spelling& spelling) {
  std::vector<NodeId> files;
  const auto consider = [&](const std::optional<NodeId>& file) {
    if (file) add_once(files, *file);
  };
  const auto consider_absolute = [&](const fs::path& path) {
    if (const auto inside = snapshot_->locate(path)) consider(find(*inside, spelling.from_windows));
    if (files.empty()) consider(find_through_links(path));
  };
  if (spelling.is_absolute) {
    consider_absolute("/" + spelling.path);
    return files;
  }
  if (chosen_folder_)
    consider(find(join_path(*chosen_folder_, spelling.path), spelling.from_windows));
  if (!files.empty()) return files;

  const bool has_own_folder = !spelling.report_folder.empty();
  const std::vector<std::string> own_folders =
      has_own_folder ? folders_from(spelling.report_folder) : std::vector<std::string>{};
  for (const std::string& folder : has_own_folder ? own_folders : folders_) {
    consider(find(join_path(folder, spelling.path), spelling.from_windows));
  }
  // The report may lie outside the repository, and the path may cross a linked folder.
  if (files.empty()) {
    consider_absolute((has_own_folder ? spelling.report_folder : evidence_->folder) /
                      spelling.path);
  }
  if (files.empty()) consider_absolute(snapshot_->root / spelling.path);
  return files;
}

std::optional<NodeId> PathResolver::only_match(std::string_view spelling,
                                               const std::vector<NodeId>& files) const {
  if (files.empty()) return std::nullopt;
  if (files.size() == 1) return files[0];
  std::vector<std::string_view> candidates;
  for (const NodeId file : std::span(files).first(std::min(files.size(), most_candidates_shown))) {
    candidates.push_back(snapshot_->files[file].path);
  }
  throw Failure(
      fmt::format("{}: the path {} is ambiguous: it could be {}", evidence_->label,
                  spelling.substr(spelling.find('\0') + 1), fmt::join(candidates, " or ")),
      "pass --root DIR, the folder that the report's paths start from");
}

std::vector<std::optional<NodeId>> PathResolver::resolve(
    std::span<const std::string_view> spellings) {
  std::vector<std::optional<NodeId>> files(spellings.size());
  std::vector<size_t> leftovers;
  std::vector<std::string> leftover_paths;
  bool any_from_windows = false;
  for (size_t i = 0; i < spellings.size(); ++i) {
    Spelling spelling = parse(spellings[i]);
    if (spelling.path.size() > PATH_MAX) continue;
    files[i] = only_match(spellings[i], match_directly(spelling));
    if (files[i]) continue;
    any_from_windows |= spelling.from_windows;
    leftovers.push_back(i);
    leftover_paths.push_back(std::move(spelling.path));
  }
  if (leftovers.empty() || evidence_->folder.empty()) return files;

  const std::vector<std::vector<NodeId>> matches =
      match_foreign_paths({leftover_paths, likely_folders_, chosen_folder_.has_value(),
                           leftovers.size() < files.size()},
                          *snapshot_, any_from_windows ? caseless_index_ : exact_index_);
  for (size_t i = 0; i < leftovers.size(); ++i) {
    const std::optional<NodeId> file = only_match(spellings[leftovers[i]], matches[i]);
    if (file) files[leftovers[i]] = find(snapshot_->files[*file].path, false);
  }
  return files;
}

std::optional<std::string> PathResolver::resolve_folder(std::string_view text) const {
  const Spelling spelling = parse(text);
  if (spelling.is_absolute) return snapshot_->locate("/" + spelling.path);
  for (const std::string& start : likely_folders_) {
    std::string folder = join_path(start, spelling.path);
    if (snapshot_->has_folder(folder)) return folder;
  }
  return std::nullopt;
}

void PathResolver::expect_project_above(std::span<const std::optional<NodeId>> measured_files) {
  std::optional<std::string_view> common;
  for (const std::optional<NodeId>& file : measured_files) {
    if (!file) continue;
    const std::string_view folder = folder_of(snapshot_->files[*file].path);
    common = common.value_or(folder);
    while (!is_under(folder, *common)) common = folder_of(*common);
  }
  for (const std::string& folder : folders_from(snapshot_->root / common.value_or(""))) {
    add_once(likely_folders_, folder);
  }
}

std::vector<NodeId> PathResolver::modules_for(std::string_view dotted_name) {
  std::vector<NodeId> files;
  std::string path(dotted_name.substr(0, PATH_MAX));
  std::ranges::replace(path, '.', '/');
  for (std::string_view module = folder_of(path); files.empty() && !module.empty();
       module = folder_of(module)) {
    for (const SuffixIndex::Entry& entry : exact_index_.ending_in(std::string(module) + ".py")) {
      files.push_back(entry.file);
    }
  }
  return files;
}

}  // namespace testsift
