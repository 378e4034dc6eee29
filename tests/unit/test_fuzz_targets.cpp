#include <gtest/gtest.h>

#include <random>
#include <string>

#include "lib/base/text.h"
#include "tests/fuzz/targets.h"

namespace testsift {
namespace {

constexpr int mutants_per_target = 200;

std::string mutated(std::string text, std::mt19937& random) {
  for (auto edits = 1 + random() % 4; edits > 0 && !text.empty(); --edits) {
    const size_t at = random() % text.size();
    const std::string piece = text.substr(random() % text.size(), 1 + random() % 12);
    const std::string replacements[] = {"", piece, {static_cast<char>(random())}, "4294967296"};
    text.replace(at, random() % 16 == 0 ? text.size() : random() % 4, replacements[random() % 4]);
  }
  return text;
}

TEST(FuzzTargets, AcceptOrRefuseEachSeedAndItsMutants) {
  std::mt19937 random(8);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (const FuzzTarget& target : fuzz_targets()) {
    SCOPED_TRACE(target.name);
    EXPECT_TRUE(accepts(target, target.seeds.at(0)));
    for (const std::string_view seed : target.seeds) EXPECT_NO_THROW(accepts(target, seed)) << seed;
    for (int round = 0; round < mutants_per_target; ++round) {
      const std::string input =
          mutated(std::string(target.seeds[round % target.seeds.size()]), random);
      EXPECT_NO_THROW(accepts(target, input)) << printable(input);
    }
  }
}

}  // namespace
}  // namespace testsift
