// How far a change spreads among the configured suites.
#pragma once

#include <string_view>
#include <vector>

#include "lib/model/impact_map.h"
#include "lib/model/rules.h"

namespace testsift {

class SuiteGraph {
 public:
  SuiteGraph(const ImpactMap& map, const Rules& rules);

  // The owners of `path` and all that depend on them; every suite if it has no owner. A manifest
  // or lockfile also governs the suites below its folder.
  [[nodiscard]] SuiteList affected_by(std::string_view path, bool is_manifest) const;

  // Whether the map has tests of this suite.
  [[nodiscard]] bool is_mapped(uint32_t suite) const;

 private:
  const ImpactMap* map_;
  const Rules* rules_;
  std::vector<SuiteList> dependents_;
};

}  // namespace testsift
