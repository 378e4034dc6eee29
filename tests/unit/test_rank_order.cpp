#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "lib/rank/budget.h"
#include "lib/rank/grades.h"

namespace testsift::rank {
namespace {

using ::testing::ElementsAre;

// Each is a function of its own file.
std::vector<Row> rows_lasting(const std::vector<uint64_t>& milliseconds) {
  std::vector<Row> rows;
  for (const uint64_t each : milliseconds) {
    const auto number = static_cast<uint32_t>(rows.size());
    rows.push_back({.microseconds = each * 1000, .file = number, .function = number});
  }
  return rows;
}

Order default_order(const std::vector<Row>& rows) {
  return order_by(rows, default_scores(rows));
}

TEST(RankOrder, GoesByTheOddsOfFailingPerSecond) {
  std::vector<Row> rows = rows_lasting({1, 100'000, 10, 5});
  EXPECT_THAT(default_order(rows), ElementsAre(0, 3, 2, 1));
  rows[1][Signal::ran_lines] = rows[2][Signal::ran_lines] = 1;
  EXPECT_THAT(default_order(rows), ElementsAre(2, 0, 3, 1));
}

TEST(RankOrder, TriesAnotherFunctionBeforeAnotherCase) {
  std::vector<Row> rows = rows_lasting({10, 10, 10, 11});
  rows[1].function = rows[2].function = 0;
  EXPECT_THAT(default_order(rows), ElementsAre(0, 3, 1, 2));
}

TEST(RankOrder, LosesNoTestAndKeepsToABudget) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 200; ++round) {
    std::vector<Row> rows(1 + (random() % 40));
    for (Row& row : rows) {
      row.microseconds = random() % 10'000;
      row.function = random() % 8;
      row[Signal::ran_lines] = static_cast<float>(random() % 5) / 4;
    }
    const Order order = default_order(rows);
    ASSERT_TRUE(std::ranges::is_permutation(order, listed_order(rows.size())));

    const double limit = random() % 100'000;
    const std::vector<bool> blocks = fit_budget(rows, order, {limit});
    double spent = 0;
    for (size_t row = 0; row < rows.size(); ++row) spent += blocks[row] ? cost_of(rows[row]) : 0;
    ASSERT_TRUE(blocks[order.front()]);
    ASSERT_LE(spent, std::max<double>(limit, cost_of(rows[order.front()])));
    ASSERT_THAT(fit_budget(rows, order, {1, true}), ::testing::Each(true));
  }
}

TEST(RankOrder, IsGradedByTheTimeThatTestsReallyTook) {
  const std::vector<Lesson> lessons = {
      {.rows = rows_lasting({1, 1, 1, 1}), .spent = {5000, 6000, 7000, 8000}, .failed = {1, 2}}};
  const Grade result = grade("", lessons, std::vector<Order>{{3, 2, 1, 0}});
  EXPECT_THAT(result.waits, ElementsAre(15'000 + (2 * overhead_microseconds)));
  EXPECT_THAT(result.caught, ElementsAre(0, 0, 1));
}

TEST(RankOrder, IsBeatenOnlyByWinningOftenAndWaitingLess) {
  const Grade holder{.waits = std::vector<uint64_t>(12, 100)};
  Grade challenger = holder;
  challenger.waits[0] = 1;
  EXPECT_FALSE(beats(challenger, holder));
  std::ranges::fill(challenger.waits, 90);
  EXPECT_TRUE(beats(challenger, holder));
  challenger.waits[0] = 1000;
  EXPECT_FALSE(beats(challenger, holder));
}

}  // namespace
}  // namespace testsift::rank
