#include "lib/source/go/resolve.h"

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/go/packages.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

// Besides Go files, the go command compiles these when they lie in a package's folder.
constexpr std::string_view foreign_sources =
    " .c .cc .cpp .cxx .f .F .f90 .for .h .hh .hpp .hxx .m .s .S .swig .swigcxx .sx .syso ";

class GoLinker {
 public:
  explicit GoLinker(Linker& linker) : linker_(linker), index_(linker.index()) {}

  void link(NodeId file) {
    const std::string_view path = index_.path(file);
    if (extension_of(path) != ".go") return;
    const std::string_view folder = folder_of(path);
    const std::vector<Import>& imports = linker_.imports(file);
    const bool left_out = name_of(path).starts_with('_') || name_of(path).starts_with('.') ||
                          std::ranges::count(imports, Kind::declares, &Import::kind) > 0;
    if (!left_out) {
      const NodeId hub = path.ends_with("_test.go") ? tests(folder) : package(folder);
      linker_.link(file, hub);
      linker_.link(hub, file);
    }
    for (const Import& import : imports) {
      if (import.kind == Kind::plain) link_import(file, import);
      if (import.kind != Kind::file && import.kind != Kind::prefix) continue;
      // An embed pattern that fits a folder embeds all that is under it.
      const std::string pattern = join_path(folder, import.specifier);
      linker_.link_all(file, linker_.matching(pattern));
      linker_.link_all(file, linker_.matching(pattern + "/*"));
    }
  }

 private:
  NodeId package(std::string_view folder) {
    return packages_.get(folder, [&] {
      const NodeId hub = go_package_hub(linker_, folder);
      for (const NodeId file : index_.directly_in(folder)) {
        if (is_listed(extension_of(index_.path(file)), foreign_sources)) linker_.link(hub, file);
      }
      return hub;
    });
  }

  NodeId tests(std::string_view folder) {
    return tests_.get(folder, [&] {
      const NodeId hub = go_tests_hub(linker_, folder);
      linker_.link(hub, package(folder));
      linker_.link_all(hub, index_.under(join_path(folder, "testdata")));
      return hub;
    });
  }

  void read_manifest(NodeId manifest) {
    const std::string_view folder = folder_of(index_.path(manifest));
    const std::string text = linker_.read(manifest);
    for (const std::string_view line : split_lines(text)) {
      const std::vector<std::string_view> words =
          words_of(line.substr(0, line.find("//")), " \t\"`()");
      if (words.size() < 2) continue;
      if (words[0] == "module") modules_[std::string(words[1])].emplace_back(folder);
      if (words.back().starts_with('v')) required_.emplace(words[words.size() - 2]);
      if (words[words.size() - 2] == "=>" && words.back().starts_with('.')) {
        const std::string replaced(words[words[0] == "replace" ? 1 : 0]);
        modules_[replaced].push_back(join_path(folder, words.back()));
      }
    }
  }

  bool holds_go(std::string_view folder) const {
    return std::ranges::any_of(index_.directly_in(folder),
                               [&](NodeId file) { return index_.path(file).ends_with(".go"); });
  }

  // A path under one of our modules may also be a module of its own that lives elsewhere, such as
  // "ours/v2". Then a go.mod requires it.
  bool is_required(std::string_view import_path) const {
    return std::ranges::any_of(folders_upward(import_path), [&](std::string_view start) {
      return required_.contains(std::string(start)) && !modules_.contains(std::string(start));
    });
  }

  Resolution resolve(std::string_view import_path) {
    if (!manifests_read_) {
      for (const char* name : {"go.mod", "go.work"}) {
        for (const NodeId manifest : index_.named(name)) read_manifest(manifest);
      }
      manifests_read_ = true;
    }
    std::vector<std::string> folders;
    for (const std::string_view start : folders_upward(import_path)) {
      const auto module = modules_.find(std::string(start));
      if (module == modules_.end()) continue;
      for (const std::string& home : module->second) {
        folders.push_back(join_path(home, import_path.substr(start.size())));
      }
    }
    const bool ours = std::ranges::any_of(
        folders, [](const std::string& folder) { return !folder.starts_with(".."); });
    for (const std::string_view vendor : index_.folders_named("vendor")) {
      folders.push_back(join_path(vendor, import_path));
    }
    Resolution resolution;
    for (const std::string& folder : folders) {
      if (holds_go(folder)) resolution.targets.push_back(package(folder));
    }
    resolution.missing = ours && resolution.targets.empty() && !is_required(import_path);
    return resolution;
  }

  void link_import(NodeId file, const Import& import) {
    const std::string& path = import.specifier;
    if (path.starts_with('.')) {
      linker_.link(file, package(join_path(folder_of(index_.path(file)), path)));
    } else {
      linker_.link(file, import, resolved_.get(path, [&] { return resolve(path); }));
    }
  }

  Linker& linker_;
  const TreeIndex& index_;
  bool manifests_read_ = false;
  std::map<std::string, std::vector<std::string>> modules_;  // Folders by module path.
  std::set<std::string> required_;
  Memo<NodeId> packages_;
  Memo<NodeId> tests_;
  Memo<Resolution> resolved_;
};

}  // namespace

void link_go(Linker& linker, const NodeList& files) {
  GoLinker go(linker);
  for (const NodeId file : files) go.link(file);
}

}  // namespace testsift
