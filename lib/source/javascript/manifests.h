#pragma once

#include <string>
#include <vector>

#include "lib/source/link/linker.h"

namespace testsift {

// What a package.json, deno.json, tsconfig.json or runner's config says about imports. Paths are
// as it spells them.
struct Manifest {
  struct Export {
    std::string subpath;  // "." or "./a", perhaps with one `*`.
    std::string target;
  };

  std::string name;
  std::vector<Export> exports;
  std::vector<std::string> dependencies;
  std::vector<std::string> extends;
  std::optional<std::string> base_url;
  std::vector<Import> paths;     // TypeScript's aliases, which start at the base URL.
  std::vector<Import> settings;  // Other aliases, and set-up files.
};

// Whether a file of this name, which is no script, can hold such settings.
bool is_manifest(std::string_view name);

// What cannot be parsed says nothing. The imports that relied on it are then guessed at.
Manifest parse_manifest(std::string_view name, const std::string& text);

}  // namespace testsift
