#include "lib/source/javascript/projects.h"

#include <algorithm>
#include <utility>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/javascript/modules.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

Alias alias_from(std::string_view base, const Import& setting) {
  std::string_view to = setting.specifier;
  const std::string_view from = take_until(to, '\n');
  if (to.starts_with("${configDir}")) take_until(to, '}');
  return {std::string(from), join_path(base, to)};
}

}  // namespace

std::optional<std::string> substitute(std::string_view from, std::string_view to,
                                      std::string_view text) {
  const size_t star = from.find('*');
  if (star == std::string_view::npos) {
    return from == text ? std::optional(std::string(to)) : std::nullopt;
  }
  if (text.size() + 1 < from.size() || !text.starts_with(from.substr(0, star)) ||
      !text.ends_with(from.substr(star + 1))) {
    return std::nullopt;
  }
  std::string result(to);
  if (const size_t hole = result.find('*'); hole != std::string::npos) {
    result.replace(hole, 1, text.substr(star, text.size() + 1 - from.size()));
  }
  return result;
}

bool is_config_script(std::string_view path) {
  const std::string_view name = name_of(path);
  const std::string_view tool = name.substr(0, name.find_first_of(".-", 1));
  if (is_any_of(tool, {".mocharc", ".babelrc"})) return true;
  return is_any_of(tool, {"jest", "vitest", "vite", "ava", "playwright", "babel", "karma"}) &&
         (contains(name, "conf") || contains(name, "workspace") || contains(name, "preset"));
}

Projects::Projects(Linker& linker, const NodeList& scripts)
    : linker_(linker), index_(linker.index()) {
  NodeList configs;
  std::ranges::copy_if(index_.under(""), std::back_inserter(configs),
                       [&](NodeId file) { return is_manifest(name_of(index_.path(file))); });
  std::ranges::copy_if(scripts, std::back_inserter(configs), [&](NodeId file) {
    return is_config_script(index_.path(file)) ||
           std::ranges::count(linker.imports(file), Import::Kind::alias, &Import::kind) > 0;
  });
  for (const NodeId config : configs) {
    const std::string_view path = index_.path(config);
    // A runner's config in a folder such as `config/` governs its whole package.
    const auto package = contains(name_of(path), "sconfig") || name_of(path).starts_with("deno")
                             ? std::nullopt
                             : index_.nearest(folder_of(path), "package.json");
    configs_[folder_of(index_.path(package.value_or(config)))].push_back(config);
  }
}

const Project& Projects::around(std::string_view folder) {
  while (!folder.empty() && !configs_.contains(folder)) folder = folder_of(folder);
  return projects_.get(folder, [&] { return read_project(folder); });
}

Project Projects::read_project(std::string_view folder) {
  Project project = folder.empty() ? Project{} : around(folder_of(folder));
  project.folder = folder;
  for (const NodeId config : configs_[folder]) {
    project.configs.push_back(config);
    add_aliases(config, folder, project.aliases);
  }
  return project;
}

const Manifest& Projects::manifest(NodeId file) {
  const std::string_view path = index_.path(file);
  return manifests_.get(path, [&] { return parse_manifest(name_of(path), linker_.read(file)); });
}

const std::vector<Import>& Projects::settings(NodeId config) {
  return is_script(index_.path(config)) ? linker_.imports(config) : manifest(config).settings;
}

// A config and all that it extends, nearest first.
NodeList Projects::with_extended(NodeId config) {
  NodeList chain{config};
  for (size_t i = 0; i < chain.size() && !is_script(index_.path(config)); ++i) {
    for (const std::string& parent : manifest(chain[i]).extends) {
      std::vector<std::string> paths{join_path(folder_of(index_.path(chain[i])), parent)};
      for (const std::string_view name : folders_upward(parent)) {
        for (const NodeId package : is_relative(parent) ? NodeList() : packages_named(name)) {
          paths.push_back(join_path(folder_of(index_.path(package)), parent.substr(name.size())));
        }
      }
      for (const std::string& path : paths) {
        for (const char* ending : {"", ".json", "/tsconfig.json"}) {
          const auto file = index_.find(path + ending);
          if (file && !is_script(index_.path(*file)) && !holds(chain, *file))
            chain.push_back(*file);
        }
      }
    }
  }
  return chain;
}

// Where a config overrides what it extends, both count.
void Projects::add_aliases(NodeId config, std::string_view folder, std::vector<Alias>& aliases) {
  std::vector<std::string> bases{std::string(folder)};
  const NodeList chain = with_extended(config);
  for (const NodeId file : chain) {
    const std::string_view home = folder_of(index_.path(file));
    for (const Import& setting : settings(file)) {
      if (setting.kind != Import::Kind::alias) continue;
      aliases.push_back(alias_from(home, setting));
      if (home != folder) aliases.push_back(alias_from(folder, setting));
    }
    if (is_script(index_.path(file))) return;
    if (const auto& base_url = manifest(file).base_url) {
      bases.push_back(join_path(home, *base_url));
      aliases.push_back({"*", join_path(bases.back(), "*")});
    }
  }
  for (const NodeId file : chain) {
    for (const Import& setting : manifest(file).paths) {
      if (bases.size() == 1) aliases.push_back(alias_from(folder_of(index_.path(file)), setting));
      if (contains(setting.specifier, "${configDir}"))
        aliases.push_back(alias_from(folder, setting));
      for (size_t i = 1; i < bases.size(); ++i) aliases.push_back(alias_from(bases[i], setting));
    }
  }
}

void Projects::read_packages() {
  if (std::exchange(packages_read_, true)) return;
  for (const char* file_name : {"package.json", "deno.json", "deno.jsonc"}) {
    for (const NodeId file : index_.named(file_name)) {
      const Manifest& package = manifest(file);
      if (!package.name.empty()) packages_[package.name].push_back(file);
      for (std::string_view name : package.dependencies) {
        if (name.starts_with("@types/")) take_until(name, '/');
        declared_[name] = true;
        if (name.starts_with('@')) name.remove_prefix(1);
        scopes_[take_until(name, '/')] = true;
      }
    }
  }
}

NodeList Projects::packages_named(std::string_view name) {
  read_packages();
  const auto found = packages_.find(name);
  return found == packages_.end() ? NodeList() : found->second;
}

bool Projects::is_declared(std::string_view name) {
  read_packages();
  return declared_.contains(name);
}

bool Projects::is_in_declared_scope(std::string_view name) {
  read_packages();
  return name.starts_with('@') && scopes_.contains(folder_of(name.substr(1)));
}

}  // namespace testsift
