#include "lib/source/rust/manifest.h"

#include <toml++/toml.h>

#include <algorithm>

namespace testsift {
namespace {

using View = toml::node_view<const toml::node>;
using Dependencies = std::vector<CargoManifest::Dependency>;

// toml++ limits the nesting of brackets, but a key such as `a.a.a...` can overflow its stack.
constexpr ptrdiff_t most_dots = 10'000;

void read_dependencies(View section, Dependencies& dependencies) {
  for (const std::string_view kind : {"dependencies", "build-dependencies", "build_dependencies",
                                      "dev-dependencies", "dev_dependencies"}) {
    const toml::table* table = section[kind].as_table();
    if (table == nullptr) continue;
    for (const auto& [key, value] : *table) {
      const std::string name(key.str());
      dependencies.push_back(
          {name, View(value)["package"].value_or(name), kind.starts_with("dev")});
    }
  }
}

}  // namespace

CargoManifest parse_cargo_manifest(std::string_view text) {
  if (std::ranges::count(text, '.') > most_dots) return {};
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error&) {
    return {};
  }
  const View root(table);
  CargoManifest manifest{.readable = true,
                         .package = root["package"]["name"].value_or(""),
                         .library_name = root["lib"]["name"].value_or("")};
  for (const View path : {root["lib"]["path"], root["package"]["build"]}) {
    if (path.is_string()) manifest.own_paths.emplace_back(path.value_or(""));
  }
  read_dependencies(root, manifest.dependencies);
  read_dependencies(root["workspace"], manifest.workspace_dependencies);
  if (const toml::table* targets = root["target"].as_table()) {
    for (const auto& [platform, section] : *targets)
      read_dependencies(View(section), manifest.dependencies);
  }
  return manifest;
}

}  // namespace testsift
