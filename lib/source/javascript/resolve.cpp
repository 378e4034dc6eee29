#include "lib/source/javascript/resolve.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/javascript/specifiers.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

// Any script may be part of a config, but keys such as `file` have other uses there too.
bool spells_script_path(std::string_view value) {
  return (value.starts_with('/') || is_relative(value)) &&
         !is_listed(extension_of(value), ".csv .html .json .txt .xml .yaml .yml");
}

class ScriptLinker {
 public:
  ScriptLinker(Linker& linker, const NodeList& files)
      : linker_(linker),
        index_(linker.index()),
        projects_(linker, files),
        specifiers_(linker, projects_) {
    for (const NodeId file : files) {
      if (declares_globals(file)) globals_[typescript_root(file)].push_back(file);
    }
  }

  void link(NodeId file) {
    const std::string_view path = index_.path(file);
    const std::string_view folder = folder_of(path);
    for (const Import& import : linker_.imports(file)) {
      if (import.kind == Kind::plain || import.kind == Kind::soft) {
        linker_.link(file, import, specifiers_.resolve(folder, import.specifier));
      } else if (import.kind == Kind::file) {
        linker_.link_all(file, specifiers_.resolve_glob(folder, import.specifier));
      } else if (import.kind == Kind::setup &&
                 (is_config_script(path) || spells_script_path(import.specifier))) {
        linker_.link_all(file, setup_files(folder, import.specifier));
      } else if (import.kind == Kind::symbol && !is_config_script(path)) {
        link_named_scripts(file, import.specifier);
      }
    }
    if (is_test_script(path)) link_test(file);
    if (!globals_.empty() && contains(extension_of(path), "ts")) link_globals(file);
  }

 private:
  // Data files are left out: one that seemed tied to this file could no longer run everything.
  void link_named_scripts(NodeId file, std::string_view literal) {
    const std::string_view folder = folder_of(index_.path(file));
    const NodeList beside = specifiers_.modules().at(join_path(folder, literal));
    for (const NodeId named :
         beside.empty() ? specifiers_.from_any_root(folder, literal) : beside) {
      if (is_script(index_.path(named))) linker_.link(file, named);
    }
  }

  // A shared config's `<rootDir>` is that of whoever extends it, hence the search by suffix.
  NodeList setup_files(std::string_view folder, std::string_view value) {
    if (contains(value, "*")) return specifiers_.resolve_glob(folder, std::string(value) + '*');
    NodeList files = specifiers_.from_any_root(folder, value);
    if (!value.starts_with('/') && !is_relative(value))
      append(files, specifiers_.resolve(folder, value).targets);
    if (files.empty() && (value.starts_with('/') || is_script(value))) {
      files = specifiers_.modules().ending_with(without_leading_dots(value));
    }
    return files;
  }

  NodeList runner_setup(const Project& project) {
    NodeList files = specifiers_.from_any_root(project.folder, "src/setupTests");
    for (const NodeId config : project.configs) {
      const std::string_view path = index_.path(config);
      if (is_config_script(path) && is_script(path)) files.push_back(config);
      if (is_script(path)) continue;
      for (const Import& setting : projects_.settings(config)) {
        if (setting.kind == Kind::setup)
          append(files, setup_files(folder_of(path), setting.specifier));
      }
    }
    return linker_.bundle("test set-up of " + dotted_folder(project.folder), std::move(files));
  }

  void link_test(NodeId file) {
    const std::string path(index_.path(file));
    const Project& project = projects_.around(folder_of(path));
    linker_.link_all(file, setups_.get(project.folder, [&] { return runner_setup(project); }));
    linker_.link_all(file, index_.starting_with(path + ".snap"));
    const std::string snapshots = join_path(folder_of(path), "__snapshots__");
    linker_.link_all(file, index_.find(snapshots, std::string(name_of(path)) + ".snap"));
  }

  // A declaration file that is no module, or that opens the global scope.
  bool declares_globals(NodeId file) const {
    const std::string_view path = index_.path(file);
    if (!without_extension(path).ends_with(".d")) return false;
    const auto declares = [&](std::string_view what) {
      return std::ranges::any_of(linker_.imports(file), [&](const Import& import) {
        return import.kind == Kind::declares && import.specifier == what;
      });
    };
    return declares("globals") || !declares("module");
  }

  std::string_view typescript_root(NodeId file) const {
    const auto config = index_.nearest(folder_of(index_.path(file)), "tsconfig.json");
    return config ? folder_of(index_.path(*config)) : "";
  }

  void link_globals(NodeId file) {
    const std::string_view folder = folder_of(index_.path(file));
    linker_.link_all(file, visible_globals_.get(folder, [&] {
      NodeList visible;
      for (const std::string_view root : folders_upward(folder)) {
        const auto found = globals_.find(root);
        if (found == globals_.end()) continue;
        append(visible, linker_.bundle("global types of " + dotted_folder(root), found->second));
      }
      return visible;
    }));
  }

  Linker& linker_;
  const TreeIndex& index_;
  Projects projects_;
  Specifiers specifiers_;
  ByText<NodeList> globals_;  // By the folder of their tsconfig.json.
  Memo<NodeList> visible_globals_;
  Memo<NodeList> setups_;
};

}  // namespace

void link_javascript(Linker& linker, const NodeList& files) {
  ScriptLinker scripts(linker, files);
  for (const NodeId file : files) scripts.link(file);
}

}  // namespace testsift
