#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <tuple>
#include <vector>

#include "lib/base/progress.h"
#include "lib/git/repository.h"
#include "lib/model/impact_map.h"
#include "lib/model/snapshot.h"
#include "lib/source/graph.h"

namespace testsift {

// The cell of Column::parse_cache.
struct ParseCache {
  uint32_t line_count = 0;
  std::string_view blank_lines;  // A packed LineSet.
  std::string_view imports;      // An encoded list of Import.

  static auto fields(auto& self) {
    return std::tie(self.line_count, self.blank_lines, self.imports);
  }
};

// What the snapshot's files say: their outlines, and the graph of their imports. A file that the
// previous map has with the same content is not parsed again. Facts stay encoded, as they will be
// stored, which takes a fifth of the memory.
class SourceIndex {
 public:
  // `previous_map` need not exist. If `stop` is requested, the index is left unfit for use.
  SourceIndex(const Repository& repository, const Snapshot& snapshot, const fs::path& previous_map,
              const ProgressListener& listener, const std::stop_token& stop);

  // Adds what `go list` says of the packages under these folders, and finishes the graph.
  void finish_graph(std::span<const std::string> go_scopes);

  // Files of no known language are read only when asked for, to count their lines.
  void read(std::span<const NodeId> files, const std::stop_token& stop = {});

  // Statements take another parse, so they too are read only when asked for.
  void read_statements(std::span<const NodeId> files);

  [[nodiscard]] std::vector<std::optional<std::string>> contents(
      std::span<const NodeId> files) const;

  [[nodiscard]] Family family(NodeId file) const { return families_[file]; }
  [[nodiscard]] bool is_read(NodeId file) const { return !facts_[file].outline.empty(); }
  [[nodiscard]] std::string_view outline_cell(NodeId file) const;
  [[nodiscard]] Outline outline(NodeId file) const { return decoded<Outline>(outline_cell(file)); }
  [[nodiscard]] uint32_t line_count(NodeId file) const;
  [[nodiscard]] std::string_view cache_cell(NodeId file) const { return facts_[file].cache; }
  [[nodiscard]] std::string_view statements_cell(NodeId file) const {
    return facts_[file].statements;
  }

  // Once finished, its edges are in `importers` alone.
  [[nodiscard]] const ImportGraph& graph() const { return graph_; }
  [[nodiscard]] const std::vector<NodeId>& importers(NodeId node) const { return importers_[node]; }
  [[nodiscard]] std::vector<NodeId> mentioned_by(NodeId node) const;
  [[nodiscard]] const std::vector<GoPackage>& go_packages() const { return go_packages_; }

 private:
  struct Facts {
    std::string outline;
    std::string cache;
    std::string statements;
  };

  void reuse(const fs::path& previous_map);
  void for_each_text(std::span<const NodeId> files, const std::stop_token& stop,
                     const std::function<void(NodeId, std::string_view text)>& use) const;
  void link_symlinks();
  void with_tree(const std::function<void(const SourceTree&)>& use) const;

  const Repository* repository_;
  const Snapshot* snapshot_;
  const ProgressListener* listener_;
  std::vector<Family> families_;
  std::vector<Facts> facts_;
  ImportGraph graph_;
  std::vector<std::vector<NodeId>> importers_;
  std::vector<GoPackage> go_packages_;
};

// The imports in a cell of Column::parse_cache, which is empty for a file that was not read.
std::vector<Import> cached_imports(std::string_view cell);

// The graph with its edges turned round, by NodeId.
std::vector<std::vector<NodeId>> importers_in(const ImportGraph& graph);

}  // namespace testsift
