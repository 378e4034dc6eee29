#include "lib/rank/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "lib/base/lists.h"
#include "lib/runners/drivers.h"

namespace testsift::rank {
namespace {

using Names = std::set<std::string_view>;

std::vector<const Candidate*> tests_of(uint32_t suite, const Ranking& ranking) {
  std::vector<const Candidate*> tests;
  for (const uint32_t index : ranking.order) {
    const Candidate& test = ranking.candidates.tests[index];
    if (holds(test.suites, suite)) tests.push_back(&test);
  }
  return tests;
}

// The order of a suite, or nothing if it has only one thing to move.
std::vector<std::string> order_of(std::span<const Candidate* const> tests,
                                  bool moves_single_tests) {
  std::vector<std::string> order;
  Names listed;
  for (const Candidate* test : tests) {
    const std::string_view name = moves_single_tests ? test->id : container_of(test->id);
    if (listed.insert(name).second) order.emplace_back(name);
  }
  if (order.size() < 2) order.clear();
  return order;
}

bool is_unproven(const Candidate* test) {
  return test->is_known() && test->reversal != Reversal::same_outcome;
}

// Returns whether it deferred any.
bool defer_in(std::optional<Part>& part, uint32_t suite, const Candidates& candidates,
              const Split& split) {
  Names needed;  // By a test that blocks, or by one that may be new.
  Names expected;
  std::vector<const Candidate*> deferred;
  for (size_t index = 0; index < candidates.size(); ++index) {
    const Candidate& test = candidates.tests[index];
    if (!holds(test.suites, suite)) continue;
    const auto names = names_for(test.id);
    if (split.blocks[index]) {
      needed.insert(names.begin(), names.end());
      if (test.is_known()) expected.insert(names.begin(), names.end());
    } else {
      deferred.push_back(&test);
    }
  }
  for (const Candidate* test : deferred) {
    // Leaving out the whole file spares the runner from loading it.
    const std::string_view file = container_of(test->id);
    if (test->id == file && needed.contains(file)) continue;  // Its id stands for the others too.
    part->except.emplace(needed.contains(file) ? test->id : file);
    for (const std::string_view name : names_for(test->id)) {
      if (!part->only || expected.contains(name)) continue;
      if (!needed.contains(name)) part->only->erase(std::string(name));
      part->unchecked.emplace(name);
    }
  }
  if (part->only && part->only->empty()) part.reset();
  return !deferred.empty();
}

}  // namespace

std::vector<std::string> put_in_order(Plan& plan, const Ranking& ranking, const Rules& rules,
                                      bool insists) {
  for (const uint32_t index : ranking.order) {
    for (const uint32_t suite : ranking.candidates.tests[index].suites) {
      if (!holds(plan.likeliest, suite)) plan.likeliest.push_back(suite);
    }
  }
  std::vector<std::string> notes;
  for (uint32_t suite = 0; suite < plan.parts.size(); ++suite) {
    const Driver* driver = find_driver(rules.suites[suite].runner);
    if (!plan.parts[suite] || driver == nullptr || driver->moves == Moves::nothing) continue;
    const std::vector<const Candidate*> tests = tests_of(suite, ranking);
    Part& part = *plan.parts[suite];
    const bool is_wary = driver->moves == Moves::dependent_tests && !insists;
    if (is_wary) {
      const auto bound = std::ranges::find(tests, Reversal::other_outcome, &Candidate::reversal);
      if (bound != tests.end() && part.fails_fast) {
        notes.push_back(fmt::format("{} keeps its runner's order, on which {} depends",
                                    rules.suites[suite].name, (*bound)->id));
      }
      if (bound != tests.end()) continue;
      if (!part.fails_fast && std::ranges::any_of(tests, is_unproven)) continue;
    }
    part.order = order_of(tests, !is_wary || part.fails_fast);
  }
  return notes;
}

void defer(Plan& plan, const Ranking& ranking, const Split& split) {
  for (uint32_t suite = 0; suite < plan.parts.size(); ++suite) {
    if (plan.parts[suite] && defer_in(plan.parts[suite], suite, ranking.candidates, split)) {
      plan.deferring.push_back(suite);
    }
  }
}

}  // namespace testsift::rank
