#include "lib/source/rust/resolve.h"

#include <algorithm>
#include <map>

#include "lib/base/paths.h"
#include "lib/source/link/import_list.h"
#include "lib/source/rust/manifest.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

struct Package {
  CargoManifest manifest;
  NodeId library = 0;
  NodeId binaries = 0;
  std::multimap<std::string, NodeId> test_libraries;  // By the name that code uses.
};

std::string as_identifier(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

class RustLinker {
 public:
  explicit RustLinker(Linker& linker) : linker_(linker), index_(linker.index()) {
    for (const NodeId file : index_.named("Cargo.toml")) read_package(file);
    for (auto& [file, package] : packages_) link_dependencies(package);
  }

  void link(NodeId file) {
    const std::string_view folder = folder_of(index_.path(file));
    const auto manifest =
        manifests_.get(folder, [&] { return index_.nearest(folder, "Cargo.toml"); });
    if (manifest) link_to_package(file, *manifest);
    for (const Import& import : linker_.imports(file)) {
      if (import.kind == Kind::plain || import.kind == Kind::soft) link_module(file, import);
      if (import.kind == Kind::file) link_included(file, import.specifier);
    }
  }

  // A module sees the rest of its crate. One that several crates share, such as `tests/common`,
  // would tie them all together, so it does only if it looks beyond itself.
  void link_modules_to_parents() {
    for (const auto& [module, parents] : parents_) {
      const bool looks_up = std::ranges::any_of(linker_.imports(module), [](const Import& import) {
        return import.kind == Kind::symbol && is_any_of(import.specifier, {"crate", "super"});
      });
      if (parents.size() == 1 || looks_up) linker_.link_all(module, parents);
    }
  }

 private:
  void read_package(NodeId file) {
    const std::string_view folder = folder_of(index_.path(file));
    const Package& package = packages_[file] = {
        parse_cargo_manifest(linker_.read(file)), linker_.hub("crate " + dotted_folder(folder)),
        linker_.hub("binaries of " + dotted_folder(folder))};
    by_name_.emplace(package.manifest.package, &package);
    for (const auto& dependency : package.manifest.workspace_dependencies) {
      workspace_renames_.emplace(dependency.key, dependency.package);
    }
    for (const std::string& path : package.manifest.own_paths) {
      linker_.link_all(package.library, index_.find(folder, path));
    }
  }

  // A package of ours with the right name counts whatever the source, since `[patch]` may apply.
  void link_dependencies(Package& package) {
    for (const auto& dependency : package.manifest.dependencies) {
      std::vector<std::string> names{dependency.package};
      const auto [first_rename, last_rename] = workspace_renames_.equal_range(dependency.key);
      for (auto rename = first_rename; rename != last_rename; ++rename)
        names.push_back(rename->second);
      for (const std::string& name : names) {
        const auto [first, last] = by_name_.equal_range(name);
        for (const auto& [ignored, other] : std::ranges::subrange(first, last)) {
          if (!dependency.for_tests) linker_.link(package.library, other->library);
          package.test_libraries.emplace(as_identifier(dependency.key), other->library);
          package.test_libraries.emplace(other->manifest.library_name, other->library);
        }
      }
    }
  }

  void link_to_package(NodeId file, NodeId manifest) {
    const Package& package = packages_.at(manifest);
    if (!package.manifest.readable) linker_.mark_unresolved(file, index_.path(manifest));
    const std::string_view path = index_.path(file);
    const std::string_view inside =
        without_leading_dots(path.substr(folder_of(index_.path(manifest)).size()));
    linker_.link(file, package.library);
    if (is_under(inside, "tests") || is_under(inside, "benches")) {
      linker_.link(file, package.binaries);
      for (const auto& [name, library] : package.test_libraries) linker_.link(file, library);
      return;
    }
    if (inside == "src/main.rs" || is_under(inside, "src/bin")) {
      linker_.link(package.binaries, file);
    } else if (!is_under(inside, "examples")) {
      linker_.link(package.library, file);
    }
    for (const Import& import : linker_.imports(file)) {
      if (import.kind != Kind::symbol) continue;
      const auto [first, last] = package.test_libraries.equal_range(import.specifier);
      for (auto used = first; used != last; ++used) linker_.link(file, used->second);
    }
  }

  // Whether the file is a crate root is not known, so both places for its modules are tried.
  void link_module(NodeId file, const Import& import) {
    const std::string_view path = index_.path(file);
    NodeList modules;
    for (const std::string_view folder : {folder_of(path), without_extension(path)}) {
      for (const char* ending : {"", ".rs", "/mod.rs"})
        append(modules, index_.find(folder, import.specifier + ending));
    }
    for (const NodeId module : modules) parents_[module].push_back(file);
    const bool missing = modules.empty();
    linker_.link(file, import, {std::move(modules), missing});
  }

  void link_included(NodeId file, const std::string& path) {
    const auto included = index_.find(folder_of(index_.path(file)), path);
    linker_.link_all(file, included);
    if (!included && path.ends_with(".rs")) linker_.mark_unresolved(file, path);
  }

  Linker& linker_;
  const TreeIndex& index_;
  std::map<NodeId, Package> packages_;  // By their manifest.
  std::multimap<std::string, const Package*> by_name_;
  std::multimap<std::string, std::string> workspace_renames_;
  std::map<NodeId, NodeList> parents_;
  Memo<std::optional<NodeId>> manifests_;
};

}  // namespace

void link_rust(Linker& linker, const NodeList& files) {
  RustLinker rust(linker);
  for (const NodeId file : files) rust.link(file);
  rust.link_modules_to_parents();
}

}  // namespace testsift
