#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/model/impact_map.h"
#include "lib/model/rules.h"

namespace testsift {

struct MapStats {
  struct File {
    std::string path;
    size_t tests;
  };

  MapHeader header;
  size_t touched_files = 0;
  size_t pairs = 0;  // Of a test and a file that it touched.
  size_t median_tests_per_file = 0;
  std::vector<File> most_depended_on;
  std::vector<std::string> untouched_sources;
  size_t always_selected = 0;  // Tests and test files that join every selection.

  [[nodiscard]] double mean_tests_per_file() const {
    return touched_files == 0 ? 0 : static_cast<double>(pairs) / static_cast<double>(touched_files);
  }
};

MapStats gather_stats(const ImpactMap& map, const Rules& rules);

}  // namespace testsift
