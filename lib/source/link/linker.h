#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "lib/base/lists.h"
#include "lib/base/memo.h"
#include "lib/source/graph.h"
#include "lib/source/link/tree_index.h"

namespace testsift {

// What one import names.
struct Resolution {
  NodeList targets;
  bool missing = false;  // It seems to be of this repository, but its file is not tracked.
};

inline void append(NodeList& list, std::optional<NodeId> node) {
  if (node) list.push_back(*node);
}

// Adds edges and hubs to a graph, for the resolvers of each language.
class Linker {
 public:
  Linker(const SourceTree& tree, ImportGraph& graph);

  [[nodiscard]] const TreeIndex& index() const { return index_; }
  [[nodiscard]] const std::vector<Import>& imports(NodeId file) const {
    return tree_.imports[file];
  }
  // A manifest's text, as valid UTF-8 with LF line ends, however it was saved.
  [[nodiscard]] std::string read(NodeId file) const;

  void link(NodeId from, NodeId to) { graph_.links[from].targets.push_back(to); }
  void link_all(NodeId from, const auto& targets) { append(graph_.links[from].targets, targets); }
  // Only a plain import can leave its file unresolved.
  void link(NodeId from, const Import& import, const Resolution& resolution);
  void mark_unresolved(NodeId file, std::string_view specifier);
  void mark_tests(NodeId file) { graph_.links[file].defines_tests = true; }
  // By NodeId, whether anything depends on it so far.
  [[nodiscard]] std::vector<bool> find_imported() const;

  // The hub of this name, which is made on first use, and is empty then.
  NodeId hub(const std::string& name);
  // `members` itself if there are few, and otherwise a hub over them, so that a group which many
  // files import does not multiply the edges.
  NodeList bundle(const std::string& name, NodeList members);
  // The files that fit a glob, bundled.
  const NodeList& matching(const std::string& glob);

  // The same for a glob that starts in a folder that is not known. It must name its first folder.
  NodeList matching_anywhere(std::string_view glob);

  // Puts every list of targets in order.
  void finish();

 private:
  const SourceTree& tree_;
  ImportGraph& graph_;
  TreeIndex index_;
  Memo<NodeId> hubs_;
  Memo<NodeList> globs_;
};

// A folder as hub names spell it: "./a/b", or "." for the root.
std::string dotted_folder(std::string_view folder);

}  // namespace testsift
