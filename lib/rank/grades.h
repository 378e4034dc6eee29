// How well orders would have done on lessons.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "lib/rank/budget.h"
#include "lib/rank/lessons.h"

namespace testsift::rank {

inline constexpr std::array<double, 3> graded_budgets = {0.10, 0.33, 0.50};

// One way of ordering, over some lessons. A wait is the time of the tests up to and with the first
// that fails. Everything here can be summed over repositories.
struct Grade {
  std::string name;
  std::vector<uint64_t> waits;                         // By lesson, in microseconds.
  std::array<size_t, graded_budgets.size()> caught{};  // Lessons with a failure among the blocking.
  size_t caught_by_a_third = 0;                        // Among the first third, by count.

  [[nodiscard]] uint64_t total_wait() const;
};

// `orders` has one for each lesson.
Grade grade(std::string name, std::span<const Lesson> lessons, std::span<const Order> orders);

// How many of the lessons have a failure among the tests that block.
size_t caught_within(Budget budget, std::span<const Lesson> lessons, std::span<const Order> orders);

// With 95% confidence by a sign test, it is more often sooner than later; and it waits less in all.
bool beats(const Grade& challenger, const Grade& holder);

// The default order of each lesson, as if the signals of these layers were unknown.
std::vector<Order> default_orders(std::span<const Lesson> lessons,
                                  std::initializer_list<Layer> without = {});

// The same order, but each file runs in one piece, in the place of its first test.
Order with_whole_files(std::span<const Row> rows, const Order& order);

}  // namespace testsift::rank
