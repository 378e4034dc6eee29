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

// Adds the tests that import the module while they run. Returns the files that import it only so.
std::vector<NodeId> find_late_imports(NodeId id, Sources& sources, std::vector<TestId>& tests) {
  const ImpactMap& map = sources.map();
  const bool is_followed = sources.can_follow(id, map.node(id));
  append(tests, map.touchers(id, is_followed ? Touches::loaded : Touches::any));
  const std::string_view name = module_name_of(map.path(id));
  std::vector<NodeId> late_importers;
  for (const NodeId importer : sources.files_naming(index_key(Indexed::late_import, name))) {
    const SourceFile& file = sources[importer];
    LineSet lines;
    bool may_load_it = false;
    for (const Site site : file.sites_of(name)) {
      if (site.way != Way::module && site.way != Way::imported) continue;
      const bool is_late = file.code.function_around(site.statement) != 0;
      if (is_late) lines.add(file.code[site.statement].lines);
      may_load_it |= (is_late ? file.outside.overlaps(file.code[site.statement].lines) : file.ran(site.statement));
    }
    append(tests, file.evidence.tests_that_ran(lines));
    // A package is also loaded by any import of a module in it.
    if (!may_load_it && name_of(map.path(id)) != "__init__.py") late_importers.push_back(importer);
  }
  return late_importers;
}

}  // namespace

void add_load_failures(const std::set<NodeId>& modules, Sources& sources, Haul& haul) {
  const ImpactMap& map = sources.map();
  std::vector<bool> seen(map.header().node_count);
  for (const NodeId module : modules) {
    std::vector<TestId> late;
    std::vector<NodeId> pending = map.wildcard(Family::python).importers;
    // Nothing but pytest imports a test file, whatever name is computed.
    if (map.node(module).test_match == TestMatch::by_name) pending.clear();
    for (pending.push_back(module); !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      if (seen[node]) continue;
      seen[node] = true;
      const TestRange own_tests = map.node(node).own_tests;
      if (!own_tests.empty()) haul.files_to_load.push_back(own_tests);
      const std::vector<NodeId> unharmed =
          map.is_file(node) ? find_late_imports(node, sources, late) : std::vector<NodeId>();
      std::ranges::copy_if(map.importers(node), std::back_inserter(pending),
                           [&](NodeId importer) { return !holds(unharmed, importer); });
    }
    if (late.empty()) continue;
    const std::vector<bool> fails_earlier = tests_that_need(module, sources);
    std::erase_if(late, [&](TestId test) { return fails_earlier[test]; });
    haul.add_all(late);
  }
}

}  // namespace testsift
