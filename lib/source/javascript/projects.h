#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/source/javascript/manifests.h"
#include "lib/source/link/linker.h"

namespace testsift {

// Rewrites specifiers to paths in the repository. Both sides may hold one `*`.
struct Alias {
  std::string from;
  std::string to;
};

// What `to` becomes for `text`, or nothing if `text` does not fit `from`.
std::optional<std::string> substitute(std::string_view from, std::string_view to,
                                      std::string_view text);

// The config of a test runner or bundler, written as a script.
bool is_config_script(std::string_view path);

// The settings that hold for the files under one folder: its own and those of the folders above.
struct Project {
  std::string_view folder;
  std::vector<Alias> aliases;
  NodeList configs;
};

// Reads each manifest once, and only when it is asked about.
class Projects {
 public:
  Projects(Linker& linker, const NodeList& scripts);

  const Project& around(std::string_view folder);
  const Manifest& manifest(NodeId file);
  // What a manifest or a config script sets.
  const std::vector<Import>& settings(NodeId config);

  // The manifests of the packages that bear this name.
  NodeList packages_named(std::string_view name);
  // Whether some manifest depends on this package.
  bool is_declared(std::string_view name);
  // True for "@jest/globals" where "jest" or "@jest/types" is declared.
  bool is_in_declared_scope(std::string_view name);

 private:
  Project read_project(std::string_view folder);
  void add_aliases(NodeId config, std::string_view folder, std::vector<Alias>& aliases);
  NodeList with_extended(NodeId config);
  void read_packages();

  Linker& linker_;
  const TreeIndex& index_;
  ByText<NodeList> configs_;  // By the folder that they govern.
  Memo<Project> projects_;
  Memo<Manifest> manifests_;
  bool packages_read_ = false;
  ByText<NodeList> packages_;
  ByText<bool> declared_;
  ByText<bool> scopes_;
};

}  // namespace testsift
