#include "lib/source/link/linker.h"

#include <algorithm>

#include "lib/base/encoding.h"
#include "lib/base/paths.h"
#include "lib/base/unicode.h"

namespace testsift {
namespace {

constexpr size_t most_direct_edges = 8;

}  // namespace

Linker::Linker(const SourceTree& tree, ImportGraph& graph)
    : tree_(tree), graph_(graph), index_(tree.paths) {
  graph_.links.resize(tree.paths.size() + graph_.hub_names.size());
  for (size_t i = 0; i < graph_.hub_names.size(); ++i) {
    hubs_.get(graph_.hub_names[i], [&] { return static_cast<NodeId>(tree.paths.size() + i); });
  }
}

std::string Linker::read(NodeId file) const {
  std::string text = as_valid_utf8(plain_text(tree_.read(file)));
  std::ranges::replace(text, '\r', '\n');
  return text;
}

void Linker::link(NodeId from, const Import& import, const Resolution& resolution) {
  link_all(from, resolution.targets);
  if (resolution.missing && import.kind == Import::Kind::plain) {
    mark_unresolved(from, import.specifier);
  }
}

void Linker::mark_unresolved(NodeId file, std::string_view specifier) {
  std::string& unresolved = graph_.links[file].unresolved;
  if (unresolved.empty()) unresolved = specifier;
}

std::vector<bool> Linker::find_imported() const {
  std::vector<bool> is_imported(graph_.links.size());
  for (NodeId node = 0; node < graph_.links.size(); ++node) {
    for (const NodeId target : graph_.links[node].targets) {
      if (target != node) is_imported[target] = true;
    }
  }
  return is_imported;
}

NodeId Linker::hub(const std::string& name) {
  return hubs_.get(name, [&] {
    graph_.hub_names.push_back(name);
    graph_.links.emplace_back();
    return static_cast<NodeId>(graph_.links.size() - 1);
  });
}

NodeList Linker::bundle(const std::string& name, NodeList members) {
  if (members.size() <= most_direct_edges) return members;
  const NodeId group = hub(name);
  link_all(group, members);
  return {group};
}

const NodeList& Linker::matching(const std::string& glob) {
  return globs_.get(glob, [&] { return bundle("files " + glob, index_.matching(glob)); });
}

NodeList Linker::matching_anywhere(std::string_view glob) {
  const std::string_view fixed = folder_of(glob.substr(0, glob.find_first_of("*{")));
  NodeList files;
  for (const std::string_view home : index_.folders_ending_with(fixed)) {
    append(files, matching(join_path(home, glob.substr(fixed.size()))));
  }
  return files;
}

void Linker::finish() {
  for (NodeId node = 0; node < graph_.links.size(); ++node) {
    NodeList& targets = graph_.links[node].targets;
    sort_distinct(targets);
    std::erase(targets, node);
  }
}

std::string dotted_folder(std::string_view folder) {
  return folder.empty() ? "." : "./" + std::string(folder);
}

}  // namespace testsift
