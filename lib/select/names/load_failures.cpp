#include "lib/select/names/load_failures.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

// By TestId: its file is sure not to load without `module`.
std::vector<bool> tests_that_need(NodeId module, Sources& sources) {
  const ImpactMap& map = sources.map();
  std::vector<bool> tests(map.header().test_count);
  std::vector<bool> seen(map.header().node_count);
  for (std::vector<NodeId> pending = {module}; !pending.empty();) {
    const NodeId node = pending.back();
    pending.pop_back();
    const TestRange own = map.node(node).own_tests;
    std::fill_n(tests.begin() + own.first, own.count, true);

    const std::string_view path = map.path(node);
    const bool binds_all = name_of(path) == "conftest.py" || path.starts_with(membership_hub);
    const auto& sure = sources.files_naming(index_key(Indexed::import, module_name_of(path)));
    for (const NodeId importer : map.importers(node)) {
      const bool is_sure = binds_all || map.path(importer).starts_with(membership_hub) ||
                           std::ranges::binary_search(sure, importer);
      if (!is_sure || seen[importer]) continue;
      seen[importer] = true;
      pending.push_back(importer);
    }
  }
  return tests;
}

// The tests that import the file while they run.
std::vector<TestId> late_importers_of(NodeId id, const NodeRecord& record, Sources& sources) {
  const ImpactMap& map = sources.map();
  const bool is_followed = sources.can_follow(id, record);
  std::vector<TestId> tests = map.touchers(id, is_followed ? Touches::loaded : Touches::any);
  const std::string_view name = module_name_of(map.path(id));
  for (const NodeId importer : sources.files_naming(index_key(Indexed::late_import, name))) {
    const SourceFile& file = sources[importer];
    LineSet lines;
    for (const Site site : file.sites_of(name)) {
      if (site.way == Way::module || site.way == Way::imported) {
        lines.add(file.code[site.statement].lines);
      }
    }
    append(tests, file.evidence.tests_that_ran(lines));
  }
  return tests;
}

}  // namespace

void add_load_failures(const std::set<NodeId>& modules, Sources& sources, const ReachFinder& finder,
                       Haul& haul) {
  const ImpactMap& map = sources.map();
  std::vector<bool> seen(map.header().node_count);
  for (const NodeId module : modules) {
    std::vector<TestId> late;
    finder.for_each_importer(module, seen, [&](NodeId node, const NodeRecord& record) {
      if (!record.own_tests.empty()) haul.files_to_load.push_back(record.own_tests);
      if (map.is_file(node)) append(late, late_importers_of(node, record, sources));
    });
    if (late.empty()) continue;
    const std::vector<bool> fails_earlier = tests_that_need(module, sources);
    std::erase_if(late, [&](TestId test) { return fails_earlier[test]; });
    haul.add_all(late);
  }
}

}  // namespace testsift
