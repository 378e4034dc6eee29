#pragma once

#include <string>
#include <string_view>

#include "lib/source/link/tree_index.h"

namespace testsift {

bool is_relative(std::string_view specifier);
bool is_script(std::string_view path);
// Whether some runner's usual patterns take it for a test, or it lies among tests.
bool is_test_script(std::string_view path);

// Finds the files that a path stands for when its extension or its `index` is left out.
class ModuleIndex {
 public:
  explicit ModuleIndex(const TreeIndex& index);

  // With their declarations, their variants for each platform, and what they are compiled from.
  [[nodiscard]] NodeList at(const std::string& path) const;
  // The same, under any folder.
  [[nodiscard]] NodeList ending_with(std::string_view suffix) const;

 private:
  void add_stem(std::string_view stem, NodeId file);
  void append_stem(NodeList& files, std::string_view stem, bool scripts_only) const;

  const TreeIndex& index_;
  ByText<NodeList> by_stem_;
  ByText<std::vector<std::string_view>> stems_by_name_;
};

}  // namespace testsift
