#include "lib/runners/javascript/package.h"

#include <nlohmann/json.hpp>

#include "lib/base/encoding.h"
#include "lib/base/json_text.h"
#include "lib/base/paths.h"
#include "lib/base/unicode.h"
#include "lib/runners/json_fields.h"

namespace testsift {
namespace {

using nlohmann::json;

json object_in(const Checkout& checkout, const std::string& path) {
  const std::string text = as_strict_json(as_valid_utf8(plain_text(checkout.text_of(path))));
  json value = json::parse(text, nullptr, /*allow_exceptions=*/false);
  return value.is_object() ? value : json::object();
}

json object_at(const json& parent, const char* key) {
  return parent.contains(key) && parent[key].is_object() ? parent[key] : json::object();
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
