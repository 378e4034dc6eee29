#include "lib/source/java/resolve.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;
using Folders = std::vector<std::string_view>;

// "app/src/main" for "app/src/main/java/com/shop". Empty in any other layout.
std::string_view source_set_of(std::string_view folder) {
  std::string_view set;
  for (const std::string_view above : folders_upward(folder)) {
    if (name_of(folder_of(above)) == "src" && is_any_of(name_of(set), {"java", "kotlin"}))
      return above;
    set = above;
  }
  return "";
}

bool is_main_code(std::string_view folder) {
  return name_of(source_set_of(folder)) == "main";
}

bool is_test_code(std::string_view folder) {
  return contains(lower_case(name_of(source_set_of(folder))), "test");
}

class JavaLinker {
 public:
  JavaLinker(Linker& linker, const NodeList& files) : linker_(linker), index_(linker.index()) {
    for (const NodeId file : files) {
      const std::string_view folder = folder_of(index_.path(file));
      members_[folder].push_back(file);
      Folders& homes = declared_[package_of(file)];
      if (homes.empty() || homes.back() != folder) homes.push_back(folder);
    }
  }

  void link(NodeId file) {
    const std::string_view folder = folder_of(index_.path(file));
    const std::string_view package = package_of(file);
    linker_.link_all(file, surroundings_.get(std::string(folder) + '\n' + std::string(package),
                                             [&] { return surroundings(folder, package); }));
    Memo<Resolution>& resolved = is_main_code(folder) ? resolved_for_main_ : resolved_;
    for (const Import& import : linker_.imports(file)) {
      if (import.kind != Kind::plain && import.kind != Kind::soft) continue;
      linker_.link(file, import, resolved.get(import.specifier, [&] {
        return resolve(import.specifier, folder);
      }));
    }
  }

 private:
  [[nodiscard]] std::string_view package_of(NodeId file) const {
    const std::vector<Import>& imports = linker_.imports(file);
    const auto declaration = std::ranges::find(imports, Kind::declares, &Import::kind);
    return declaration == imports.end() ? "" : std::string_view(declaration->specifier);
  }

  NodeId hub_of(std::string_view folder) {
    return hubs_.get(folder, [&] {
      const NodeId hub = linker_.hub("classes of " + dotted_folder(folder));
      linker_.link_all(hub, members_.at(folder));
      return hub;
    });
  }

  // The folders that hold a package, by their path or by what their files declare.
  Folders homes_of(std::string_view package, std::string_view importer) {
    Folders homes = homes_.get(package, [&] {
      std::string path(package);
      std::ranges::replace(path, '.', '/');
      Folders found = index_.folders_ending_with(path);
      std::erase_if(found, [&](std::string_view home) { return !members_.contains(home); });
      if (const auto declared = declared_.find(package); declared != declared_.end()) {
        std::ranges::copy_if(
            declared->second, std::back_inserter(found),
            [&](std::string_view home) { return !ends_with_components(home, path); });
      }
      return found;
    });
    if (is_main_code(importer)) std::erase_if(homes, is_test_code);
    return homes;
  }

  // What a class can use without an import: its package, and the resources of its source set.
  NodeList surroundings(std::string_view folder, std::string_view package) {
    NodeList targets{hub_of(folder)};
    const std::string_view set = source_set_of(folder);
    for (const std::string_view home : homes_of(package, folder)) targets.push_back(hub_of(home));
    if (!set.empty()) {
      append(targets, linker_.matching(join_path(set, "resources/*")));
      append(targets, linker_.matching(join_path(set, "../main/resources/*")));
    }
    return linker_.bundle(
        "package " + std::string(package) + " as " + dotted_folder(folder) + " sees it",
        std::move(targets));
  }

  // `a.b.C.member` names the class C of the longest start that is a package.
  Resolution resolve(std::string_view name, std::string_view importer) {
    for (size_t dot = name.rfind('.'); dot != std::string_view::npos && dot > 0;
         dot = name.rfind('.', dot - 1)) {
      std::string_view rest = name.substr(dot + 1);
      const std::string member(take_until(rest, '.'));
      const Folders homes = homes_of(name.substr(0, dot), importer);
      // A lower-case name with more after it is a subpackage, which lives elsewhere.
      if (homes.empty() || (!rest.empty() && lower_case(member) == member)) continue;
      return find_member(homes, member);
    }
    return {};
  }

  Resolution find_member(const Folders& homes, const std::string& member) {
    Resolution found;
    for (const std::string_view home : homes) {
      append(found.targets, index_.find(home, member + ".java"));
    }
    if (!found.targets.empty()) return found;
    // Kotlin declares any name in any file. A Java class with no file of its own is generated.
    bool only_java = true;
    for (const std::string_view home : homes) {
      found.targets.push_back(hub_of(home));
      for (const NodeId file : members_.at(home)) only_java &= index_.path(file).ends_with(".java");
    }
    found.missing = only_java && member != "*";
    return found;
  }

  Linker& linker_;
  const TreeIndex& index_;
  ByText<NodeList> members_;  // By folder.
  ByText<Folders> declared_;  // By package.
  Memo<NodeId> hubs_;
  Memo<Folders> homes_;
  Memo<NodeList> surroundings_;
  Memo<Resolution> resolved_;
  Memo<Resolution> resolved_for_main_;
};

}  // namespace

void link_java(Linker& linker, const NodeList& files) {
  JavaLinker java(linker, files);
  for (const NodeId file : files) java.link(file);
}

}  // namespace testsift
