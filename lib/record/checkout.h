#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/files.h"

namespace testsift {

// The working tree, as drivers see it.
struct Checkout {
  fs::path root;                   // Absolute, with no symbolic link in it.
  std::vector<std::string> files;  // Sorted. Those that exist, tracked or not, and are not ignored.

  [[nodiscard]] bool has(std::string_view path) const;
  [[nodiscard]] std::string text_of(std::string_view path) const;  // Empty if there is none.

  // The path in the repository that an absolute one names, if it is inside.
  [[nodiscard]] std::optional<std::string> path_at(const fs::path& absolute) const;
  [[nodiscard]] std::optional<std::string> file_at(
      const fs::path& absolute) const;  // If it has it.

  // The folders that hold a file of this name, apart from vendored code and test fixtures.
  [[nodiscard]] std::vector<std::string> folders_with(std::string_view name) const;
};

// Whether the path is in a folder of other people's code, or of projects that tests take as input.
bool is_foreign(std::string_view path);

}  // namespace testsift
