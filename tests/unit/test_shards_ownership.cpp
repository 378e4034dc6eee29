#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "lib/shards/ownership.h"
#include "lib/shards/task_list.h"

namespace testsift {
namespace {

constexpr uint32_t breadth = 4;

// Of every test that there could be. Only some are known when the tests are dealt.
std::vector<Lineage> all_cases() {
  std::vector<Lineage> cases;
  for (uint32_t number = 0; number < breadth * breadth * breadth; ++number) {
    const std::string file = fmt::format("f{}.py", number / breadth / breadth);
    const std::string function = fmt::format("{}::t{}", file, number / breadth % breadth);
    cases.push_back({file, function, fmt::format("{}[{}]", function, number % breadth)});
  }
  return cases;
}

bool names(const Part::Ids& ids, const Lineage& test) {
  return std::ranges::any_of(test, [&](const std::string& id) { return ids.contains(id); });
}

// As the pytest plug-in reads a part.
bool runs(const std::optional<Part>& part, const Lineage& test) {
  return part && (!part->only || names(*part->only, test)) && !names(part->except, test);
}

// A file, a function or a case.
Lineage widened(Lineage test, size_t level) {
  std::fill(test.begin() + level, test.end(), std::string(test.at(level)));
  return test;
}

struct RandomDeal {
  std::mt19937 random;
  std::vector<Lineage> cases = all_cases();
  uint32_t count = 2 + (random() % 6);
  std::vector<Task> tasks = random_tasks();
  Ownership ownership{tasks, deal(tasks, count), 0};

  std::vector<Task> random_tasks() {
    TaskList list;
    list.add_unknown(widened(cases.at(random() % cases.size()), 0));
    for (size_t known = random() % 60; known > 0; --known) {
      const bool is_measured = random() % 4 != 0;
      list.add_test(cases.at(random() % cases.size()),
                    is_measured ? std::optional(random() % 1000) : std::nullopt);
    }
    return list.finish(0, [&](const Lineage&) { return random() % 2 == 0; });
  }
};

}  // namespace

TEST(Ownership, GivesEachTestOfAWholeRunToItsKeeperAlone) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    const RandomDeal dealt{std::mt19937(seed)};
    for (uint32_t shard = 0; shard < dealt.count; ++shard) {
      const std::optional<Part> part = dealt.ownership.share_of_all({shard, dealt.count});
      for (const Lineage& test : dealt.cases) {
        ASSERT_EQ(runs(part, test), dealt.ownership.keeper_of(test) == shard) << seed;
      }
    }
  }
}

TEST(Ownership, AgreesOnTheKeeperWhateverEachJobSelects) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    RandomDeal dealt{std::mt19937(seed)};
    for (uint32_t shard = 0; shard < dealt.count; ++shard) {
      std::vector<Lineage> wanted(1 + (dealt.random() % 8));
      Part::Ids ids;
      for (Lineage& test : wanted) {
        const size_t level = dealt.random() % 3;
        test = widened(dealt.cases.at(dealt.random() % dealt.cases.size()), level);
        ids.insert(test.back());
      }
      const std::optional<Part> part = dealt.ownership.share_of(wanted, shard);
      for (const Lineage& test : dealt.cases) {
        const bool is_ours = names(ids, test) && dealt.ownership.keeper_of(test) == shard;
        ASSERT_EQ(runs(part, test), is_ours) << seed;
      }
    }
  }
}

TEST(Ownership, KeepsFilesWholeWhereThatBalances) {
  TaskList list;
  for (const Lineage& test : all_cases()) list.add_test(test, 10);
  const std::vector<Task> tasks = list.finish(0, [](const Lineage&) { return true; });
  const Ownership ownership(tasks, deal(tasks, 2), 0);
  EXPECT_EQ(ownership.share_of_all({0, 2}).value_or(Part{}).only, Part::Ids({"f0.py", "f2.py"}));
}

}  // namespace testsift
