#include <gtest/gtest.h>

#include <random>
#include <set>

#include "lib/model/evidence.h"

namespace testsift {

TEST(EvidenceLog, KeepsEveryDistinctTouch) {
  using Key = std::tuple<uint32_t, uint32_t, std::string>;
  for (uint32_t seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    EvidenceLog log;
    std::set<Key> added;
    constexpr size_t attempts = 50'000;
    for (size_t i = 0; i < attempts; ++i) {
      LineSet lines;
      if (random() % 8 != 0) lines.add(1 + random() % (seed * 300 + 2) * 7);
      const Key key(random() % 20, random() % 20, lines.packed());
      log.add(std::get<0>(key), std::get<1>(key), Touch::ran, lines);
      added.insert(key);
    }
    std::set<Key> kept;
    log.for_each([&](const EvidenceLog::Entry& entry) {
      kept.emplace(entry.test, entry.path, entry.packed_lines);
    });
    EXPECT_EQ(kept, added);
  }
}

TEST(EvidenceLog, DropsWhatEveryReportRepeats) {
  EvidenceLog log;
  for (uint32_t test = 1; test <= 100; ++test) {
    log.add(EvidenceLog::outside_tests, 0, Touch::ran, LineSet({1, 3}));
    log.add(test, 0, Touch::ran, LineSet({5, 6}));
  }
  size_t count = 0;
  log.for_each([&](const EvidenceLog::Entry&) { ++count; });
  EXPECT_EQ(count, 101);
}

}  // namespace testsift
