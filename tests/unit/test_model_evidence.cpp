#include <gtest/gtest.h>

#include <random>
#include <set>

#include "lib/model/evidence.h"

namespace testsift {

TEST(EvidenceLog, KeepsEveryDistinctTouchAndFewRepeats) {
  using Key = std::tuple<uint32_t, uint32_t, std::string>;
  for (uint32_t seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    EvidenceLog log;
    std::set<Key> added;
    constexpr size_t attempts = 50'000;
    for (size_t i = 0; i < attempts; ++i) {
      LineSet lines;
      lines.add(1 + random() % 2 * 500);
      const Key key(random() % 20, random() % 20, lines.packed());
      log.add(std::get<0>(key), std::get<1>(key), Touch::ran, lines);
      added.insert(key);
    }
    std::multiset<Key> kept;
    log.for_each([&](const EvidenceLog::Entry& entry, const char* address) {
      EXPECT_EQ(EvidenceLog::entry_at(address).packed_lines, entry.packed_lines);
      kept.emplace(entry.test, entry.path, entry.packed_lines);
    });
    EXPECT_EQ(std::set(kept.begin(), kept.end()), added);
    EXPECT_LT(kept.size(), attempts / 3);
  }
}

}  // namespace testsift
