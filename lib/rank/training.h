// Measures each layer of the order on this repository's lessons, and tries for a better model.
#pragma once

#include <string>
#include <vector>

#include "lib/rank/grades.h"

namespace testsift::rank {

// Orders side by side, on the same lessons. The first is the runner's own.
struct Comparison {
  std::string name;
  std::vector<Grade> grades;
};

struct Training {
  static constexpr size_t fewest_to_learn_from = 20;
  static constexpr size_t fewest_to_test_on = 10;

  enum class Result : uint8_t { too_few_lessons, no_companion, model_lost, model_won };

  Result result = Result::too_few_lessons;
  size_t earlier_lessons = 0;  // Those that the model is trained on. The later ones test it.
  size_t later_lessons = 0;
  size_t unreadable_lessons = 0;
  std::vector<Comparison> comparisons;
};

// Stores the new model if it wins. If it loses, the stored one goes too. Throws Failure.
Training train_on_lessons(const Shelf& shelf);

}  // namespace testsift::rank
