#include "lib/shards/deal.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace testsift {
namespace {

using Positions = std::span<const size_t>;  // In the list of tasks.

// Runs of tasks that stay together.
struct Bundles {
  std::vector<Positions> members;
  std::vector<uint64_t> weights;
};

class Dealer {
 public:
  Dealer(const std::vector<Task>& tasks, uint32_t shard_count)
      : tasks_(tasks), shards_(tasks.size()), loads_(shard_count) {}

  Deal deal_all() {
    deal_round(/*selected=*/true);
    const Loads selected_loads = loads_;
    deal_round(/*selected=*/false);
    return {shards_, selected_loads, loads_};
  }

 private:
  void deal_round(bool selected) {
    std::vector<size_t> measured;
    std::vector<size_t> unmeasured;
    for (size_t task = 0; task < tasks_.size(); ++task) {
      if (tasks_[task].is_selected != selected) continue;
      (tasks_[task].is_measured ? measured : unmeasured).push_back(task);
    }
    spread(measured, loads_);
    spread_evenly(unmeasured);
  }

  // An estimate may be far off, so every shard takes an equal part of the risk.
  void spread_evenly(Positions tasks) {
    Loads piles(loads_.size());
    spread(tasks, piles);
    const std::vector<uint32_t> heavy_piles = in_order(piles, std::greater<>());
    const std::vector<uint32_t> light_shards = in_order(loads_, std::less<>());
    std::vector<uint32_t> shard_of_pile(piles.size());
    for (size_t rank = 0; rank < piles.size(); ++rank) {
      shard_of_pile[heavy_piles[rank]] = light_shards[rank];
      loads_[light_shards[rank]] += piles[heavy_piles[rank]];
    }
    for (const size_t task : tasks) shards_[task] = shard_of_pile[shards_[task]];
  }

  static std::vector<uint32_t> in_order(const Loads& loads, auto precedes) {
    std::vector<uint32_t> bins(loads.size());
    std::iota(bins.begin(), bins.end(), 0);
    std::ranges::stable_sort(bins, precedes, [&](uint32_t bin) { return loads[bin]; });
    return bins;
  }

  // Breaks up ever lighter files and functions, until the balance is good or none is left.
  void spread(Positions tasks, Loads& loads) {
    const uint64_t least = least_possible_load(bundle(tasks, 0).weights, loads);
    const uint64_t good_enough = least + least / 100;
    size_t count_tried = 0;
    for (uint64_t grain = good_enough; !tasks.empty(); grain /= 2) {
      const Bundles bundles = bundle(tasks, grain);
      if (std::exchange(count_tried, bundles.members.size()) == bundles.members.size()) continue;
      Loads trial = loads;
      const std::vector<uint32_t> homes = balance(bundles.weights, trial, good_enough);
      if (std::ranges::max(trial) > good_enough && homes.size() < tasks.size()) continue;
      for (size_t index = 0; index < homes.size(); ++index) {
        for (const size_t task : bundles.members[index]) shards_[task] = homes[index];
      }
      loads = trial;
      return;
    }
  }

  // The largest pieces that weigh no more than `grain`, or cannot be divided.
  [[nodiscard]] Bundles bundle(Positions tasks, uint64_t grain) const {
    Bundles bundles;
    divide(tasks, 0, grain, bundles);
    return bundles;
  }

  void divide(Positions tasks, size_t level, uint64_t grain, Bundles& bundles) const {
    while (!tasks.empty()) {
      const Task& first = tasks_[tasks.front()];
      uint64_t weight = 0;
      size_t count = 0;
      for (; count < tasks.size(); ++count) {
        const Task& next = tasks_[tasks[count]];
        if (next.suite != first.suite || next.lineage[level] != first.lineage[level]) break;
        weight += next.microseconds;
      }
      if (count > 1 && weight > grain) {
        divide(tasks.first(count), level + 1, grain, bundles);
      } else {
        bundles.members.push_back(tasks.first(count));
        bundles.weights.push_back(weight);
      }
      tasks = tasks.subspan(count);
    }
  }

  const std::vector<Task>& tasks_;
  std::vector<uint32_t> shards_;
  Loads loads_;
};

}  // namespace

Deal deal(const std::vector<Task>& tasks, uint32_t shard_count) {
  return Dealer(tasks, shard_count).deal_all();
}

}  // namespace testsift
