#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lib/source/graph.h"

namespace testsift {

using Texts = std::map<std::string, std::string>;
using Paths = std::set<std::string>;

// A repository in memory, with its imports read and linked.
class LinkedTree {
 public:
  explicit LinkedTree(Texts texts);
  LinkedTree(const LinkedTree&) = delete;

  [[nodiscard]] SourceTree source_tree() const;
  [[nodiscard]] NodeId id(std::string_view path) const;
  [[nodiscard]] const Links& links(std::string_view path) const { return graph.links[id(path)]; }
  // The other files that are one step away, where a hub is no step.
  [[nodiscard]] Paths imported_by(std::string_view path) const { return follow(id(path), false); }
  [[nodiscard]] Paths reached_from(std::string_view path) const { return follow(id(path), true); }
  [[nodiscard]] Paths follow(NodeId start, bool through_files) const;

  ImportGraph graph;

 private:
  Texts texts_;
  std::vector<std::string_view> paths_;
  std::vector<std::vector<Import>> imports_;
};

struct ImportCase {
  std::string source;
  Paths imported;
  std::string unresolved;
  bool computed = false;
};

// Adds each case's source to `others` as the file `path`, and checks what it then imports.
void expect_imports(const Texts& others, const std::string& path,
                    const std::vector<ImportCase>& cases);

}  // namespace testsift
