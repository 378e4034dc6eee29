// Sets of tests, small enough to put one in a page for each file.
#pragma once

#include <cstdint>
#include <vector>

#include "lib/base/interner.h"
#include "lib/model/impact_map.h"

namespace testsift {

// A test file's tests are neighbours, so a set is a few runs. Equal sets are stored once.
class TestSets {
 public:
  // The ranges may overlap, and come in any order. Returns the number of their union.
  uint32_t add(std::vector<TestRange> ranges);

  // How many tests to pass over, then how many to take, and so on.
  [[nodiscard]] std::vector<uint32_t> runs(uint32_t set) const;
  [[nodiscard]] uint32_t size() const { return sets_.size(); }

 private:
  Interner sets_;
};

}  // namespace testsift
