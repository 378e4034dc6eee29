#include "lib/report/test_sets.h"

#include <algorithm>

#include "lib/base/bytes.h"

namespace testsift {

uint32_t TestSets::add(std::vector<TestRange> ranges) {
  std::ranges::sort(ranges, {}, &TestRange::first);
  std::vector<uint32_t> runs;
  TestId end = 0;
  for (const TestRange& range : ranges) {
    if (range.empty() || range.end() <= end) continue;
    if (runs.empty() || range.first > end) {
      runs.insert(runs.end(), {range.first - end, range.count});
    } else {
      runs.back() += range.end() - end;
    }
    end = range.end();
  }
  return sets_.intern(encoded(runs));
}

std::vector<uint32_t> TestSets::runs(uint32_t set) const {
  return decoded<std::vector<uint32_t>>(sets_[set]);
}

}  // namespace testsift
