#include "tests/unit/linked_tree.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "lib/source/facts.h"

namespace testsift {

LinkedTree::LinkedTree(Texts texts) : texts_(std::move(texts)) {
  for (const auto& [path, text] : texts_) {
    paths_.emplace_back(path);
    imports_.push_back(read_facts(path, text).imports);
  }
  graph = link_imports(source_tree());
}

SourceTree LinkedTree::source_tree() const {
  return {paths_, imports_, [this](NodeId file) { return texts_.at(std::string(paths_[file])); }};
}

NodeId LinkedTree::id(std::string_view path) const {
  const auto found = std::ranges::find(paths_, path);
  if (found == paths_.end()) throw std::out_of_range("no file " + std::string(path));
  return found - paths_.begin();
}

Paths LinkedTree::follow(NodeId start, bool through_files) const {
  Paths files;
  std::set<NodeId> seen{start};
  for (std::vector<NodeId> pending{start}; !pending.empty();) {
    const NodeId node = pending.back();
    pending.pop_back();
    for (const NodeId target : graph.links[node].targets) {
      if (!seen.insert(target).second) continue;
      if (target < paths_.size()) files.emplace(paths_[target]);
      if (target >= paths_.size() || through_files) pending.push_back(target);
    }
  }
  return files;
}

void expect_imports(const Texts& others, const std::string& path,
                    const std::vector<ImportCase>& cases) {
  for (const ImportCase& expected : cases) {
    SCOPED_TRACE(expected.source);
    Texts texts = others;
    texts[path] = expected.source;
    const LinkedTree tree(std::move(texts));
    EXPECT_EQ(tree.imported_by(path), expected.imported);
    EXPECT_EQ(tree.links(path).unresolved, expected.unresolved);
    EXPECT_EQ(!tree.links(path).computed_lines.empty(), expected.computed);
  }
}

}  // namespace testsift
