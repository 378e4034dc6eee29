// From a verdict to its tests, likeliest to fail first. It comes after the decision and never feeds
// back into it. Whatever goes wrong here is a warning, and the layers that worked give the order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/git/repository.h"
#include "lib/history/history.h"
#include "lib/rank/budget.h"
#include "lib/rank/endpoints.h"
#include "lib/rank/model.h"

namespace testsift::rank {

struct RankRequest {
  fs::path map_path;
  std::string head;  // Empty for the working tree.
  Endpoints endpoints;
  Shelf shelf;
};

struct Ranking {
  Candidates candidates;  // None without a usable map.
  Order order;
  std::vector<Layer> advisers;  // Those that answered.
  std::optional<Model> model;   // If it gave the order.
  std::vector<std::string> warnings;
};

// The signals alone, with no `order` and no `model`.
Ranking gather_signals(const Verdict& verdict, const Repository& repository, const Rules& rules,
                       const History& history, const RankRequest& request);

Ranking rank_tests(const Verdict& verdict, const Repository& repository, const Rules& rules,
                   const History& history, const RankRequest& request);

// What a budget has caught of this repository's lessons, in the order that `ranking` used.
struct Recall {
  size_t caught = 0;
  size_t lessons = 0;  // Without those that the model was trained on.
};

struct Split {
  std::vector<bool> blocks;  // By candidate. The others are deferred.
  Recall recall;
};

// Throws Failure if the budget is a time, and no duration is known.
Split split_by(Budget budget, const Ranking& ranking, const Shelf& shelf);

// The map's tests that are not selected.
size_t count_skipped(const Verdict& verdict, const Ranking& ranking);

// The verdict's picks, each in the place of its likeliest test.
std::vector<Pick> picks_in_order(const Verdict& verdict, const Ranking& ranking);

}  // namespace testsift::rank
