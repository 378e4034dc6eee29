// Paths as git spells them: relative to the repository, with `/`, and "" for the root.
#pragma once

#include <string>
#include <string_view>

namespace testsift {

inline std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

inline std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

// With its dot: ".py". Empty for "Makefile" and ".gitignore".
inline std::string_view extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  const size_t dot = name.rfind('.');
  return name.substr(dot == 0 || dot == std::string_view::npos ? name.size() : dot);
}

inline std::string_view without_extension(std::string_view path) {
  return path.substr(0, path.size() - extension_of(path).size());
}

// True for the folder itself too.
inline bool is_under(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

// Joins and removes `.` and `..`. A result that leaves the root starts with "..".
std::string join_path(std::string_view folder, std::string_view relative);

// How to reach `path` from `folder`: "../b/c", or "." for the folder itself.
std::string path_from(std::string_view folder, std::string_view path);

}  // namespace testsift
