#include "lib/rank/grades.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/base/lists.h"

namespace testsift::rank {

uint64_t Grade::total_wait() const {
  return std::reduce(waits.begin(), waits.end());
}

size_t caught_within(Budget budget, std::span<const Lesson> lessons,
                     std::span<const Order> orders) {
  size_t caught = 0;
  for (size_t i = 0; i < lessons.size(); ++i) {
    const std::vector<bool> blocks = fit_budget(lessons[i].rows, orders[i], budget);
    caught += std::ranges::any_of(lessons[i].failed, [&](uint32_t row) { return blocks[row]; });
  }
  return caught;
}

Grade grade(std::string name, std::span<const Lesson> lessons, std::span<const Order> orders) {
  Grade result{std::move(name)};
  for (size_t i = 0; i < lessons.size(); ++i) {
    uint64_t& wait = result.waits.emplace_back();
    size_t passed = 0;
    for (const uint32_t row : orders[i]) {
      wait += lessons[i].spent[row] + overhead_microseconds;
      if (std::ranges::binary_search(lessons[i].failed, row)) break;
      ++passed;
    }
    result.caught_by_a_third += passed * 3 < orders[i].size();
  }
  for (size_t i = 0; i < graded_budgets.size(); ++i) {
    result.caught[i] = caught_within({graded_budgets[i], true}, lessons, orders);
  }
  return result;
}

bool beats(const Grade& challenger, const Grade& holder) {
  constexpr double one_sided_95 = 1.645;
  double wins = 0;
  double losses = 0;
  for (size_t i = 0; i < holder.waits.size(); ++i) {
    wins += challenger.waits[i] < holder.waits[i];
    losses += challenger.waits[i] > holder.waits[i];
  }
  return challenger.total_wait() < holder.total_wait() &&
         wins - losses - 1 >= one_sided_95 * std::sqrt(wins + losses);
}

std::vector<Order> default_orders(std::span<const Lesson> lessons,
                                  std::initializer_list<Layer> without) {
  std::vector<Order> orders;
  for (const Lesson& lesson : lessons) {
    std::vector<Row> rows = lesson.rows;
    for (Row& row : rows) {
      for (size_t signal = 0; signal < signal_count; ++signal) {
        if (holds(without, signal_table[signal].layer)) row.signals[signal] = 0;
      }
      if (holds(without, Layer::lines)) row.path = 0;
      if (holds(without, Layer::durations)) row.microseconds = 0;
    }
    orders.push_back(order_by(rows, default_scores(rows)));
  }
  return orders;
}

Order with_whole_files(std::span<const Row> rows, const Order& order) {
  tsl::robin_map<uint32_t, size_t> places;
  for (const uint32_t row : order) places.try_emplace(rows[row].file, places.size());
  Order whole = listed_order(rows.size());
  std::ranges::stable_sort(whole, {}, [&](uint32_t row) { return places.at(rows[row].file); });
  return whole;
}

}  // namespace testsift::rank
