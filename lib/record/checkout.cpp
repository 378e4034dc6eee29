#include "lib/record/checkout.h"

#include <algorithm>
#include <array>

#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {

bool is_foreign(std::string_view path) {
  constexpr auto folders =
      std::to_array<std::string_view>({"node_modules", "site-packages", "vendor", "third_party",
                                       "testdata", "fixtures", "__fixtures__"});
  const std::vector<std::string_view> parts = split(folder_of(path), '/');
  return std::ranges::find_first_of(parts, folders) != parts.end();
}

bool Checkout::has(std::string_view path) const {
  return std::ranges::binary_search(files, path, std::less<>());
}

std::string Checkout::text_of(std::string_view path) const {
  return try_read_file(root / path).value_or("");
}

std::optional<std::string> Checkout::path_at(const fs::path& absolute) const {
  const std::string path = "/" + join_path("", absolute.native());
  if (!is_under(path, root.native())) return std::nullopt;
  return join_path("", std::string_view(path).substr(root.native().size()));
}

std::optional<std::string> Checkout::file_at(const fs::path& absolute) const {
  std::optional<std::string> path = path_at(absolute);
  return path && has(*path) ? path : std::nullopt;
}

std::vector<std::string> Checkout::folders_with(std::string_view name) const {
  std::vector<std::string> folders;
  for (const std::string& file : files) {
    if (name_of(file) == name && !is_foreign(file)) folders.emplace_back(folder_of(file));
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace testsift
