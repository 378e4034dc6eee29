#include "lib/merge/source_index.h"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/merge/manifest_reader.h"
#include "lib/source/facts.h"
#include "lib/store/map_reader.h"

namespace testsift {
namespace {

constexpr size_t files_per_git_call = 256;

LineSet blank_lines_of(std::string_view text) {
  LineSet blanks;
  for (uint32_t line = 1; !text.empty() && line <= highest_line; ++line) {
    if (trim(take_until(text, '\n')).empty()) blanks.add(line);
  }
  return blanks;
}

}  // namespace

std::vector<Import> cached_imports(std::string_view cell) {
  if (cell.empty()) return {};
  return decoded<std::vector<Import>>(decoded<ParseCache>(cell).imports);
}

std::vector<std::vector<NodeId>> importers_in(const ImportGraph& graph) {
  std::vector<std::vector<NodeId>> importers(graph.links.size());
  for (NodeId node = 0; node < graph.links.size(); ++node) {
    for (const NodeId target : graph.links[node].targets) importers[target].push_back(node);
  }
  return importers;
}

SourceIndex::SourceIndex(const Repository& repository, const Snapshot& snapshot,
                         const fs::path& previous_map, const ProgressListener& listener,
                         const std::stop_token& stop)
    : repository_(&repository),
      snapshot_(&snapshot),
      listener_(&listener),
      facts_(snapshot.files.size()) {
  std::vector<NodeId> sources;
  for (const Snapshot::File& file : snapshot.files) {
    if (families_.emplace_back(family_of(file.path)) != Family::none) {
      sources.push_back(families_.size() - 1);
    }
  }
  reuse(previous_map);
  read(sources, stop);
  if (!stop.stop_requested())
    with_tree([&](const SourceTree& tree) {
      graph_ = link_imports(tree);
      graph_.links.shrink_to_fit();
    });
}

void SourceIndex::reuse(const fs::path& previous_map) {
  try {
    const ImpactMap map = open_map(previous_map);
    if (map.header().facts_version != facts_version) return;
    NodeId file = 0;
    for (NodeId old = 0; old < map.header().file_count; ++old) {
      const std::string_view path = map.path(old);
      while (file < facts_.size() && snapshot_->files[file].path < path) ++file;
      if (file == facts_.size() || snapshot_->files[file].path != path) continue;
      const FileVersion& version = snapshot_->files[file].version;
      const std::string_view cache = map.cell(Column::parse_cache, old);
      if (cache.empty() || version.blob.empty() || version != map.version(old)) continue;
      facts_[file] = {std::string(map.cell(Column::outlines, old)), std::string(cache),
                      std::string(map.statements_cell(old))};
    }
  } catch (const UnusableMap&) {
    return;  // It only saves time. What it gave before failing passed its checksums.
  }
}

std::vector<std::optional<std::string>> SourceIndex::contents(std::span<const NodeId> files) const {
  std::vector<std::string> blobs;
  for (const NodeId id : files) {
    const Snapshot::File& file = snapshot_->files[id];
    blobs.push_back(file.committed ? "" : file.version.blob);
  }
  std::vector<std::optional<std::string>> texts = repository_->read_blobs(blobs);
  for (size_t i = 0; i < files.size(); ++i) {
    const Snapshot::File& file = snapshot_->files[files[i]];
    if (file.committed) texts[i] = try_read_file(snapshot_->root / file.path);
  }
  return texts;
}

void SourceIndex::read(std::span<const NodeId> files, const std::stop_token& stop) {
  std::vector<NodeId> unread;
  std::ranges::copy_if(files, std::back_inserter(unread), [&](NodeId file) {
    return !is_read(file) && snapshot_->files[file].version.is_file();
  });
  for_each_text(unread, stop, [&](NodeId file, std::string_view text) {
    const SourceFacts facts = read_facts(snapshot_->files[file].path, text);
    facts_[file] = {encoded(facts.outline),
                    encoded(ParseCache{facts.outline.line_count, blank_lines_of(text).packed(),
                                       encoded(facts.imports)})};
  });
}

void SourceIndex::read_statements(std::span<const NodeId> files) {
  std::vector<NodeId> unread;
  std::ranges::copy_if(files, std::back_inserter(unread), [&](NodeId file) {
    const Snapshot::File& source = snapshot_->files[file];
    return facts_[file].statements.empty() && source.version.is_file() &&
           has_statements(source.path);
  });
  for_each_text(unread, {}, [&](NodeId file, std::string_view text) {
    const Statements statements =
        read_facts(snapshot_->files[file].path, text, {.imports = false, .statements = true})
            .statements;
    if (!statements.list.empty()) facts_[file].statements = encoded(statements);
  });
}

void SourceIndex::for_each_text(std::span<const NodeId> files, const std::stop_token& stop,
                                const std::function<void(NodeId, std::string_view)>& use) const {
  Progress progress(*listener_, "parsing source", files.size());
  const size_t group_size = std::min(files_per_git_call, files.size() / worker_count() + 1);
  parallel_for((files.size() + group_size - 1) / group_size, [&](size_t index, size_t) {
    if (stop.stop_requested()) return;
    const size_t first = index * group_size;
    const auto group = files.subspan(first, std::min(group_size, files.size() - first));
    const std::vector<std::optional<std::string>> texts = contents(group);
    for (size_t i = 0; i < group.size(); ++i) {
      if (!texts[i]) {
        throw Failure(fmt::format("cannot read {}, so its imports are unknown",
                                  snapshot_->files[group[i]].path),
                      "check its permissions, or run `git fsck`");
      }
      use(group[i], *texts[i]);
    }
    progress.advance(group.size());
  });
}

void SourceIndex::with_tree(const std::function<void(const SourceTree&)>& use) const {
  std::vector<std::string_view> paths;
  std::vector<std::vector<Import>> imports;
  imports.reserve(facts_.size());
  for (const Snapshot::File& file : snapshot_->files) {
    imports.push_back(cached_imports(facts_[paths.size()].cache));
    paths.push_back(file.path);
  }
  const auto read_committed =
      manifest_reader(paths, [&](std::span<const NodeId> files) { return contents(files); });
  const auto read_manifest = [&](NodeId id) {
    // Reading from disk is quicker still, and follows links.
    const std::optional<std::string> text =
        snapshot_->is_checked_out ? try_read_file(snapshot_->root / paths[id]) : std::nullopt;
    return text ? *text : read_committed(id);
  };
  use({paths, imports, read_manifest});
  // Other threads' allocations would never reuse this thread's share of the heap.
  imports.clear();
  imports.shrink_to_fit();
  malloc_trim(0);
}

void SourceIndex::finish_graph(std::span<const std::string> go_scopes) {
  for (const std::string& scope : go_scopes) {
    with_tree([&](const SourceTree& tree) {
      append(go_packages_, link_go_packages(snapshot_->root, scope, tree, graph_));
    });
  }
  link_symlinks();
  importers_ = importers_in(graph_);
  for (Links& links : graph_.links) links.targets = std::vector<NodeId>();
}

// A link depends on the file that it points to, or on all the files of a folder.
void SourceIndex::link_symlinks() {
  const std::vector<Snapshot::File>& files = snapshot_->files;
  std::vector<NodeId> symlinks;
  for (NodeId file = 0; file < files.size(); ++file) {
    if (files[file].version.mode == FileVersion::symlink) symlinks.push_back(file);
  }
  if (symlinks.empty()) return;
  const std::vector<std::optional<std::string>> texts = contents(symlinks);
  for (size_t index = 0; index < symlinks.size(); ++index) {
    const Snapshot::File& link = files[symlinks[index]];
    // Reading an uncommitted link as a file follows it.
    const std::string text = link.committed ? fs::read_symlink(snapshot_->root / link.path).string()
                                            : texts[index].value_or("");
    const std::string target = join_path(folder_of(link.path), text);
    std::vector<NodeId>& targets = graph_.links[symlinks[index]].targets;
    for (auto file = std::ranges::lower_bound(files, target, {}, &Snapshot::File::path);
         file != files.end() && file->path.starts_with(target); ++file) {
      if (&*file != &link && is_under(file->path, target)) targets.push_back(file - files.begin());
    }
    sort_distinct(targets);
  }
}

std::vector<NodeId> SourceIndex::mentioned_by(NodeId node) const {
  std::vector<NodeId> guessing;
  std::ranges::copy_if(importers_[node], std::back_inserter(guessing), [&](NodeId importer) {
    return std::ranges::binary_search(graph_.links[importer].guesses, node);
  });
  return guessing;
}

uint32_t SourceIndex::line_count(NodeId file) const {
  return decoded<ParseCache>(facts_[file].cache).line_count;
}

std::string_view SourceIndex::outline_cell(NodeId file) const {
  static const std::string unread = encoded(Outline{});
  return is_read(file) ? facts_[file].outline : unread;
}

}  // namespace testsift
