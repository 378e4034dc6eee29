#include "lib/select/suite_graph.h"

#include <algorithm>
#include <numeric>

#include "lib/base/lists.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

bool traced_its_opens(const MapHeader& header, const Suite& suite) {
  bool is_recorded = false;
  for (const Batch& batch : header.batches) {
    if (batch.suite != suite.name) continue;
    if (!batch.traced_opens) return false;
    is_recorded = true;
  }
  return is_recorded;
}

}  // namespace

SuiteGraph::SuiteGraph(const ImpactMap& map, const Rules& rules)
    : map_(&map), rules_(&rules), dependents_(rules.suites.size()) {
  const MapHeader& header = map.header();
  for (uint32_t user = 0; user < rules.suites.size(); ++user) {
    const Suite& suite = rules.suites[user];
    const bool uses_all = !suite.depends_on && !traced_its_opens(header, suite);
    std::vector<std::string> used = suite.depends_on.value_or(std::vector<std::string>{});
    const auto mapped = std::ranges::find(header.suites, suite.name, &MappedSuite::name);
    if (mapped != header.suites.end()) append(used, mapped->uses);
    for (uint32_t owner = 0; owner < rules.suites.size(); ++owner) {
      if (uses_all || holds(used, rules.suites[owner].name)) dependents_[owner].push_back(user);
    }
  }
}

SuiteList SuiteGraph::affected_by(std::string_view path, bool is_manifest) const {
  SuiteList affected = owners_of(*rules_, path);
  const bool affects_all = affected.empty() || path == rules_->config_path;
  std::vector<bool> is_affected(rules_->suites.size());
  for (const uint32_t owner : affected) is_affected[owner] = true;
  const auto add = [&](uint32_t suite) {
    if (!is_affected[suite]) affected.push_back(suite);
    is_affected[suite] = true;
  };
  // CI config and the like lie in a folder of their own, but govern the one above.
  std::string_view governed = folder_of(path);
  if (const size_t hidden = ("/" + std::string(governed)).find("/."); hidden != std::string::npos) {
    governed = folder_of(governed.substr(0, hidden));
  }
  for (uint32_t suite = 0; suite < rules_->suites.size(); ++suite) {
    if (affects_all ||
        (is_manifest && is_under(rules_->suites[suite].root.value_or(""), governed))) {
      add(suite);
    }
  }
  for (size_t next = 0; next < affected.size();) {  // It grows on the way.
    for (const uint32_t dependent : dependents_[affected[next++]]) add(dependent);
  }
  std::ranges::sort(affected);
  return affected;
}

bool SuiteGraph::is_mapped(uint32_t suite) const {
  const std::vector<MappedSuite>& mapped = map_->header().suites;
  if (std::ranges::count(mapped, rules_->suites[suite].name, &MappedSuite::name) != 0) return true;
  // The map may have been built under another config, or hold tests of no known suite.
  std::vector<bool> is_unplaced(map_->header().test_count);
  for (TestId test = 0; test < is_unplaced.size(); ++test) {
    const SuiteList suites = suites_of(*rules_, map_->test(test));
    if (holds(suites, suite)) return true;
    is_unplaced[test] = suites.empty();
  }
  if (rules_->suites.size() == 1) return holds(is_unplaced, true);
  // Those are taken for this suite's own if they ran its files.
  const auto touches_it = [&](TestId test) { return is_unplaced[test]; };
  for (NodeId file = 0; file < map_->header().file_count; ++file) {
    if (holds(owners_of(*rules_, map_->path(file)), suite) &&
        std::ranges::any_of(map_->touchers(file, Touches::used), touches_it)) {
      return true;
    }
  }
  return false;
}

}  // namespace testsift
