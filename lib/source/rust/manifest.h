#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace testsift {

// What a Cargo.toml says about which code sees which.
struct CargoManifest {
  struct Dependency {
    std::string key;      // What the code calls it, but for `-` in place of `_`.
    std::string package;  // Differs from the key where it is renamed.
    bool for_tests = false;
  };

  bool readable = false;
  std::string package;
  std::string library_name;
  std::vector<std::string> own_paths;  // Of the library and the build script, where they are set.
  std::vector<Dependency> dependencies;
  std::vector<Dependency> workspace_dependencies;
};

CargoManifest parse_cargo_manifest(std::string_view text);

}  // namespace testsift
