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

std::vector<uint32_t> imports_of(std::string_view module, const SourceFile& file) {
  std::vector<uint32_t> imports;
  for (const Site site : file.sites_of(module)) {
    if (site.way == Way::module || site.way == Way::imported) imports.push_back(site.statement);
  }
  return imports;
}

// The tests that import the module while they run.
std::vector<TestId> late_importers_of(NodeId module, Sources& sources) {
  const ImpactMap& map = sources.map();
  const bool is_followed = sources.can_follow(module, map.node(module));
  std::vector<TestId> tests = map.touchers(module, is_followed ? Touches::loaded : Touches::any);
  const std::string_view name = module_name_of(map.path(module));
  for (const NodeId importer : sources.files_naming(index_key(Indexed::late_import, name))) {
    const SourceFile& file = sources[importer];
    LineSet lines;
    for (const uint32_t index : imports_of(name, file)) {
      if (file.code.function_around(index) != 0) lines.add(file.code[index].lines);
    }
    append(tests, file.evidence.tests_that_ran(lines));
  }
  return tests;
}

// It does not if it imports the module only for type checkers, or in functions that tests call.
bool may_load(NodeId importer, NodeId module, Sources& sources) {
  const std::string_view path = sources.map().path(module);
  const std::string_view name = module_name_of(path);
  // A package is also loaded by any import of a module in it.
  if (name_of(path) == "__init__.py" || !sources.map().is_file(module) ||
      std::ranges::binary_search(sources.files_naming(index_key(Indexed::import, name)),
                                 importer) ||
      !std::ranges::binary_search(sources.files_naming(name), importer)) {
    return true;
  }
  const SourceFile& file = sources[importer];
  const std::vector<uint32_t> imports = imports_of(name, file);
  return imports.empty() || std::ranges::any_of(imports, [&](uint32_t index) {
           return file.code.function_around(index) == 0
                      ? file.ran(index)
                      : file.outside.overlaps(file.code[index].lines);
         });
}

// Walks up the imports that run on loading. Returns the tests that import one of those files later.
std::vector<TestId> spread_failure(std::vector<NodeId> pending, std::vector<bool>& seen,
                                   Sources& sources, Haul& haul) {
  const ImpactMap& map = sources.map();
  std::vector<TestId> late;
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (seen[node]) continue;
    seen[node] = true;
    const TestRange own_tests = map.node(node).own_tests;
    if (!own_tests.empty()) haul.files_to_load.push_back(own_tests);
    if (map.is_file(node)) append(late, late_importers_of(node, sources));
    std::ranges::copy_if(map.importers(node), std::back_inserter(pending),
                         [&](NodeId importer) { return may_load(importer, node, sources); });
  }
  return late;
}

}  // namespace

void add_load_failures(const std::set<NodeId>& modules, Sources& sources, Haul& haul) {
  const ImpactMap& map = sources.map();
  std::vector<bool> seen(map.header().node_count);
  for (const NodeId module : modules) {
    std::vector<TestId> late = spread_failure({module}, seen, sources, haul);
    if (late.empty()) continue;
    const std::vector<bool> fails_earlier = tests_that_need(module, sources);
    std::erase_if(late, [&](TestId test) { return fails_earlier[test]; });
    haul.add_all(late);
  }
  // An import that cannot be resolved may be of any module. The recording has the computed ones.
  const auto is_test_file = [&](NodeId id) {
    return map.node(id).test_match == TestMatch::by_name;
  };
  if (!std::ranges::all_of(modules, is_test_file)) {
    spread_failure(map.wildcard(Family::python).importers, seen, sources, haul);
  }
}

}  // namespace testsift
