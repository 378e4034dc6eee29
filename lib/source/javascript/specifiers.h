#pragma once

#include <string>
#include <string_view>

#include "lib/source/javascript/modules.h"
#include "lib/source/javascript/projects.h"

namespace testsift {

// Finds what a specifier names, for a file in a given folder.
class Specifiers {
 public:
  Specifiers(Linker& linker, Projects& projects);

  Resolution resolve(std::string_view folder, std::string_view specifier);
  NodeList resolve_glob(std::string_view folder, std::string_view glob);
  // For a path that may start at the folder or at any above it.
  [[nodiscard]] NodeList from_any_root(std::string_view folder, std::string_view path) const;
  [[nodiscard]] const ModuleIndex& modules() const { return modules_; }

 private:
  NodeList at(const std::string& path);
  Resolution resolve_bare(const Project& project, std::string_view specifier);
  Resolution guess(std::string_view specifier);
  NodeList package_entry(NodeId manifest, const std::string& subpath);
  NodeList sources_of(std::string_view package, std::string_view built);
  NodeList whole_package(std::string_view package);

  Linker& linker_;
  const TreeIndex& index_;
  Projects& projects_;
  ModuleIndex modules_;
  Memo<NodeList> paths_;
  Memo<Resolution> bare_;
  Memo<Resolution> guesses_;
  Memo<NodeList> packages_;
};

}  // namespace testsift
