#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace testsift {

// What a path holds in one commit, in the index or on disk.
struct FileVersion {
  static constexpr uint32_t absent = 0;
  static constexpr uint32_t regular = 0100644;
  static constexpr uint32_t executable = 0100755;
  static constexpr uint32_t symlink = 0120000;
  static constexpr uint32_t submodule = 0160000;

  uint32_t mode = absent;
  std::string blob;  // Its git id, in hex. Empty for content on disk that has not been hashed.

  [[nodiscard]] bool exists() const { return mode != absent; }
  [[nodiscard]] bool is_file() const { return mode == regular || mode == executable; }
  bool operator==(const FileVersion&) const = default;
  static auto fields(auto& self) { return std::tie(self.mode, self.blob); }
};

}  // namespace testsift
