#include "lib/runners/javascript/package.h"

#include <nlohmann/json.hpp>

#include "lib/base/paths.h"

namespace testsift {
namespace {

using nlohmann::json;

json object_in(const Checkout& checkout, const std::string& path) {
  json value = json::parse(checkout.text_of(path), nullptr, /*allow_exceptions=*/false,
                           /*ignore_comments=*/true);
  return value.is_object() ? value : json::object();
}

json object_at(const json& parent, const char* key) {
  return parent.contains(key) && parent[key].is_object() ? parent[key] : json::object();
}

std::string text_at(const json& parent, const char* key) {
  return parent.contains(key) && parent[key].is_string() ? parent[key].get<std::string>() : "";
}

// A Deno task may be an object with a command.
void add_scripts(const json& table, Scripts& scripts) {
  for (const auto& [name, script] : table.items()) {
    scripts[name] = script.is_string() ? script.get<std::string>() : text_at(script, "command");
  }
}

}  // namespace

Package read_package(const Checkout& checkout, std::string_view folder) {
  const json manifest = object_in(checkout, join_path(folder, "package.json"));
  Package package{.name = text_at(manifest, "name"), .version = text_at(manifest, "version")};
  for (const auto& section : manifest.items()) package.sections.insert(section.key());
  for (const char* kind : {"dependencies", "devDependencies"}) {
    const json table = object_at(manifest, kind);
    for (const auto& dependency : table.items()) package.dependencies.insert(dependency.key());
  }
  add_scripts(object_at(manifest, "scripts"), package.scripts);
  for (const char* name : {"deno.jsonc", "deno.json"}) {
    add_scripts(object_at(object_in(checkout, join_path(folder, name)), "tasks"), package.scripts);
  }
  return package;
}

}  // namespace testsift
