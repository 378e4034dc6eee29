// The learned model: gradient-boosted trees that correct the default order's scores.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/rank/lessons.h"
#include "lib/rank/order.h"

namespace testsift::rank {

// The calls that use the companion throw Failure.
struct Model {
  uint64_t basis = 0;               // A hash of the default order that it corrects.
  std::vector<std::string> groups;  // Those of the lessons that it was trained on. Sorted.
  std::string trees;

  static Model train(std::span<const Lesson> lessons);

  // Nothing if there is none. Throws Failure if it is damaged, or another release's.
  static std::optional<Model> load(const Shelf& shelf);
  void store(const Shelf& shelf) const;

  [[nodiscard]] Scores scores(std::span<const Row> rows) const;
  [[nodiscard]] std::vector<Order> orders(std::span<const Lesson> lessons) const;

  static auto fields(auto& self) { return std::tie(self.basis, self.groups, self.trees); }
};

}  // namespace testsift::rank
