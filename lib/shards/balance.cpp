#include "lib/shards/balance.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

namespace testsift {
namespace {

constexpr size_t most_trades = 200;

struct Item {
  uint64_t weight = 0;
  size_t position = 0;

  auto operator<=>(const Item&) const = default;
};

using Bin = std::set<Item>;

// The fullest bin gives an item to another, and may take a lighter one back.
struct Trade {
  size_t partner = 0;
  Item given;
  std::optional<Item> taken;

  [[nodiscard]] uint64_t amount() const { return given.weight - (taken ? taken->weight : 0); }
};

std::vector<Bin> fill_heaviest_first(std::span<const uint64_t> weights, Loads& loads) {
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](size_t item) { return weights[item]; });

  std::set<std::pair<uint64_t, size_t>> by_load;
  for (size_t bin = 0; bin < loads.size(); ++bin) by_load.emplace(loads[bin], bin);
  std::vector<Bin> bins(loads.size());
  for (const size_t item : order) {
    const size_t lightest = by_load.extract(by_load.begin()).value().second;
    bins[lightest].insert({weights[item], item});
    loads[lightest] += weights[item];
    by_load.emplace(loads[lightest], lightest);
  }
  return bins;
}

// The trade after which the fuller of its two bins is lightest, if any is a gain.
std::optional<Trade> best_trade(const std::vector<Bin>& bins, const Loads& loads, size_t fullest) {
  std::optional<Trade> best;
  uint64_t best_load = loads[fullest];
  const auto consider = [&](const Trade& trade) {
    if (trade.taken && trade.taken->weight >= trade.given.weight) return;
    const uint64_t load =
        std::max(loads[fullest] - trade.amount(), loads[trade.partner] + trade.amount());
    if (load >= best_load) return;
    best = trade;
    best_load = load;
  };
  for (size_t partner = 0; partner < bins.size(); ++partner) {
    const uint64_t ideal_amount = (loads[fullest] - loads[partner]) / 2;
    const Bin& offers = bins[partner];
    for (const Item& given : bins[fullest]) {
      consider({partner, given});
      const auto above = offers.lower_bound({given.weight - std::min(given.weight, ideal_amount)});
      if (above != offers.end()) consider({partner, given, *above});
      if (above != offers.begin()) consider({partner, given, *std::prev(above)});
    }
  }
  return best;
}

// Heaviest-first alone can be a third off: it deals 3 3 2 2 2 as 7 and 5.
void trade_down(std::vector<Bin>& bins, Loads& loads, uint64_t good_enough) {
  for (size_t round = 0; round < most_trades; ++round) {
    const size_t fullest = std::ranges::max_element(loads) - loads.begin();
    if (loads[fullest] <= good_enough) return;
    const std::optional<Trade> trade = best_trade(bins, loads, fullest);
    if (!trade) return;
    bins[trade->partner].insert(bins[fullest].extract(trade->given));
    if (trade->taken) bins[fullest].insert(bins[trade->partner].extract(*trade->taken));
    loads[fullest] -= trade->amount();
    loads[trade->partner] += trade->amount();
  }
}

}  // namespace

uint64_t least_possible_load(std::span<const uint64_t> weights, const Loads& loads) {
  const uint64_t total =
      std::reduce(weights.begin(), weights.end()) + std::reduce(loads.begin(), loads.end());
  const uint64_t heaviest = weights.empty() ? 0 : std::ranges::max(weights);
  const auto [lightest, fullest] = std::ranges::minmax(loads);
  return std::max({(total + loads.size() - 1) / loads.size(), lightest + heaviest, fullest});
}

std::vector<uint32_t> balance(std::span<const uint64_t> weights, Loads& loads,
                              uint64_t good_enough) {
  std::vector<Bin> bins = fill_heaviest_first(weights, loads);
  trade_down(bins, loads, good_enough);
  std::vector<uint32_t> homes(weights.size());
  for (uint32_t bin = 0; bin < bins.size(); ++bin) {
    for (const Item& item : bins[bin]) homes[item.position] = bin;
  }
  return homes;
}

}  // namespace testsift
