#include "lib/changes/arrivals.h"

#include <algorithm>

#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/merge/manifest_reader.h"
#include "lib/merge/source_index.h"
#include "lib/select/decide.h"
#include "lib/source/facts.h"
#include "lib/source/graph.h"

namespace testsift {
namespace {

struct CurrentFile {
  std::string_view path;
  std::optional<NodeId> mapped;
  const PathHistory* history = nullptr;  // If it changed.
};

class CurrentTree {
 public:
  CurrentTree(const ChangeSet& changes, const Repository& repository, const ImpactMap& map)
      : repository_(repository), map_(map) {
    for (NodeId file = 0; file < map.header().file_count; ++file) {
      if (!changes.contains(std::string(map.path(file)))) files_.push_back({map.path(file), file});
    }
    const auto unchanged = static_cast<ptrdiff_t>(files_.size());
    for (const auto& [path, history] : changes) {
      if (history.versions.back().exists()) files_.push_back({path, map.find_file(path), &history});
    }
    std::ranges::inplace_merge(files_, files_.begin() + unchanged, {}, &CurrentFile::path);
    link();
  }

  [[nodiscard]] Arrival arrival_of(std::string_view path, const Rules& rules) const {
    Arrival arrival;
    std::vector<bool> seen(importers_.size());
    std::vector<NodeId> pending = {static_cast<NodeId>(
        std::ranges::lower_bound(files_, path, {}, &CurrentFile::path) - files_.begin())};
    while (!pending.empty()) {
      const NodeId node = pending.back();
      pending.pop_back();
      if (seen[node]) continue;
      seen[node] = true;
      if (node < files_.size()) {
        const CurrentFile& file = files_[node];
        if (file.mapped) {
          arrival.mapped_importers.push_back(*file.mapped);
          continue;
        }
        arrival.reached_by_new_test |=
            match_test_file(rules, file.path, family_of(file.path)) == TestMatch::by_name;
      }
      pending.insert(pending.end(), importers_[node].begin(), importers_[node].end());
    }
    return arrival;
  }

 private:
  [[nodiscard]] std::vector<std::optional<std::string>> read(std::span<const NodeId> ids) const {
    std::vector<std::string> blobs;
    for (const NodeId id : ids) {
      const CurrentFile& file = files_[id];
      blobs.push_back(file.history != nullptr ? file.history->versions.back().blob
                                              : map_.version(*file.mapped).blob);
    }
    std::vector<std::optional<std::string>> texts = repository_.read_blobs(blobs);
    for (size_t i = 0; i < ids.size(); ++i) {
      if (!texts[i]) texts[i] = try_read_file(repository_.root() / files_[ids[i]].path);
    }
    return texts;
  }

  void link() {
    std::vector<std::string_view> paths;
    std::vector<std::vector<Import>> imports(files_.size());
    std::vector<NodeId> changed;
    for (NodeId id = 0; id < files_.size(); ++id) {
      const CurrentFile& file = files_[id];
      paths.push_back(file.path);
      if (file.history == nullptr) {
        imports[id] = cached_imports(map_.cell(Column::parse_cache, *file.mapped));
      } else if (family_of(file.path) != Family::none) {
        changed.push_back(id);
      }
    }
    const std::vector<std::optional<std::string>> texts = read(changed);
    parallel_for(changed.size(), [&](size_t i, size_t) {
      imports[changed[i]] = read_facts(paths[changed[i]], texts[i].value_or("")).imports;
    });
    const auto read_manifest =
        manifest_reader(paths, [&](std::span<const NodeId> ids) { return read(ids); });
    importers_ = importers_in(link_imports({paths, imports, read_manifest}));
  }

  const Repository& repository_;
  const ImpactMap& map_;
  std::vector<CurrentFile> files_;
  std::vector<std::vector<NodeId>> importers_;
};

bool is_in_go_scope(const Change& change, const ImpactMap& map, const Rules& rules) {
  // `go list` looks for packages wherever `go test` looks for tests.
  const std::string as_test = std::string(without_extension(change.path)) + "_test.go";
  return change.path.ends_with(".go") && map.header().is_in_imports_scope(change.path) &&
         match_test_file(rules, as_test, Family::go) != TestMatch::no;
}

}  // namespace

void find_arrivals(std::span<Change> described, const ChangeSet& changes,
                   const Repository& repository, const ImpactMap& map, const Rules& rules) {
  if (map.header().facts_version != facts_version ||
      std::ranges::count(map.header().batches, Origin::imported, &Batch::origin) != 0 ||
      !is_worth_parsing(described, map, rules)) {
    return;
  }
  std::optional<CurrentTree> tree;
  for (Change& change : described) {
    if (change.edit.kind != EditKind::added || change.family == Family::none ||
        match_test_file(rules, change.path, change.family) == TestMatch::by_name) {
      continue;
    }
    if (!tree) tree.emplace(changes, repository, map);
    change.arrival = tree->arrival_of(change.path, rules);
    change.arrival.is_go_package_file = is_in_go_scope(change, map, rules);
  }
}

}  // namespace testsift
