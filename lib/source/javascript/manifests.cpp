#include "lib/source/javascript/manifests.h"

#include <nlohmann/json.hpp>

#include "lib/base/json_text.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/javascript/settings.h"

namespace testsift {
namespace {

using nlohmann::json;

const json& member(const json& object, const char* key) {
  static const json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

// Calls `visit(key, text)` for each string in `value`, at any depth. `key` is that of the member
// of `value` which holds it, and is empty if `value` is no object.
void for_each_string(const json& value,
                     const std::function<void(std::string_view, std::string_view)>& visit) {
  for (const auto& top : value.items()) {
    for (std::vector<const json*> pending{&top.value()}; !pending.empty();) {
      const json& next = *pending.back();
      pending.pop_back();
      if (next.is_string())
        visit(value.is_object() ? top.key() : "", next.get_ref<const std::string&>());
      if (!next.is_structured()) continue;
      for (const json& item : next) pending.push_back(&item);
    }
  }
}

void read_runner_settings(const json& settings, ImportList& list) {
  if (!settings.is_object()) return;
  for (const auto& setting : settings.items()) {
    if (!is_path_setting(setting.key())) continue;
    for_each_string(setting.value(), [&](std::string_view inner_key, std::string_view value) {
      add_path_setting(setting.key(), inner_key, value, list);
    });
  }
}

// For a command line, whose set-up files follow an option, or for YAML and TOML.
void read_words(std::string_view text, bool after_options_only, ImportList& list) {
  std::string_view previous;
  for (const std::string_view word : words_of(text, " \t\r\n=,[]\"'")) {
    const bool loaded = is_any_of(previous, {"-r", "--require", "--import", "--loader", "--file",
                                             "--preload", "--setupFiles", "--setupFilesAfterEnv"});
    if (loaded || !after_options_only) add_path_setting("require", "", word, list);
    previous = word;
  }
}

void read_package(const json& root, Manifest& manifest, ImportList& list) {
  for_each_string(member(root, "name"), [&](auto, auto name) { manifest.name = name; });
  for (const char* key :
       {"exports", "main", "module", "types", "typings", "source", "react-native"}) {
    for_each_string(member(root, key), [&](std::string_view subpath, std::string_view target) {
      manifest.exports.push_back(
          {std::string(subpath.starts_with('.') ? subpath : "."), std::string(target)});
    });
  }
  for (const char* key :
       {"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"}) {
    for_each_string(member(root, key), [&](std::string_view name, std::string_view version) {
      manifest.dependencies.emplace_back(name);
      if (is_any_of(take_until(version, ':'), {"file", "link", "portal"}))
        add_folder_alias(name, version, list);
    });
  }
  for_each_string(member(root, "imports"), [&](std::string_view from, std::string_view to) {
    if (contains(to, ":")) {
      manifest.dependencies.emplace_back(from.ends_with('/') ? folder_of(from) : from);
    } else if (from.ends_with('/')) {
      add_folder_alias(from, to, list);
    } else {
      add_alias(from, to, list);
    }
  });
  for_each_string(member(root, "browser"), [&](std::string_view from, std::string_view to) {
    manifest.exports.push_back({".", std::string(to)});
    if (!from.empty()) list.add(Import::Kind::setup, to);
  });
  for_each_string(member(root, "importMap"),
                  [&](auto, auto path) { manifest.extends.emplace_back(path); });
  for_each_string(member(root, "scripts"), [&](std::string_view script, std::string_view command) {
    if (contains(script, "test")) read_words(command, true, list);
  });
}

void read_compiler_options(const json& root, Manifest& manifest) {
  const json& options = member(root, "compilerOptions");
  for_each_string(member(root, "extends"),
                  [&](auto, auto path) { manifest.extends.emplace_back(path); });
  for_each_string(member(options, "baseUrl"), [&](auto, auto path) { manifest.base_url = path; });
  ImportList paths;
  for_each_string(member(options, "paths"),
                  [&](auto from, auto to) { add_alias(from, to, paths); });
  manifest.paths = paths.take();
}

}  // namespace

bool is_manifest(std::string_view name) {
  if (is_any_of(extension_of(name), {".json", ".jsonc"})) {
    const std::string_view first_word = name.substr(0, name.find_first_of(".-_", 1));
    return name == "package.json" ||
           is_any_of(first_word, {"tsconfig", "jsconfig", "deno", "jest", ".mocharc"});
  }
  return is_any_of(name, {".mocharc.yml", ".mocharc.yaml", "bunfig.toml"});
}

Manifest parse_manifest(std::string_view name, const std::string& text) {
  Manifest manifest;
  ImportList settings;
  if (extension_of(name).starts_with(".json")) {
    const json root = json::parse(as_strict_json(text), nullptr, false);
    read_package(root, manifest, settings);
    read_compiler_options(root, manifest);
    if (name != "package.json") read_runner_settings(root, settings);
    for (const char* runner : {"jest", "mocha", "ava"})
      read_runner_settings(member(root, runner), settings);
    for (const json& project :
         member(name == "package.json" ? member(root, "jest") : root, "projects")) {
      read_runner_settings(project, settings);
    }
  } else {
    read_words(text, false, settings);
  }
  manifest.settings = settings.take();
  return manifest;
}

}  // namespace testsift
