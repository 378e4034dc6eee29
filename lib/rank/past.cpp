#include "lib/rank/past.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "lib/history/durations.h"
#include "lib/history/failing.h"
#include "lib/history/flaky.h"

namespace testsift::rank {
namespace {

constexpr float half_life_in_runs = 5;
constexpr size_t remembered_runs = 500;

// Finds candidates by the history's names for them.
class Finder {
 public:
  Finder(const Candidates& candidates, const Verdict& verdict)
      : candidates_(candidates), verdict_(verdict) {
    for (size_t index = 0; index < candidates.size(); ++index) {
      by_id_.emplace(candidates.tests[index].id, index);
    }
  }

  [[nodiscard]] std::vector<size_t> operator()(const TestName& name) const {
    const auto is_named = [&](uint32_t suite) { return verdict_.suites[suite].name == name.suite; };
    std::vector<size_t> found;
    for (auto [entry, end] = by_id_.equal_range(name.id); entry != end; ++entry) {
      const SuiteList& suites = candidates_.tests[entry->second].suites;
      if (name.suite.empty() || suites.empty() || std::ranges::any_of(suites, is_named)) {
        found.push_back(entry->second);
      }
    }
    return found;
  }

 private:
  const Candidates& candidates_;
  const Verdict& verdict_;
  std::multimap<std::string_view, size_t> by_id_;
};

void add_failures(std::vector<Row>& rows, std::span<const StoredRun> runs, const Verdict& verdict,
                  const Finder& find) {
  std::set<std::string_view> changed;
  for (const ChangeVerdict& change : verdict.changes) {
    if (!change.is_drift) changed.insert(change.reason.path);
  }
  const auto is_changed_again = [&](const PastChange& change) {
    return !change.is_drift && changed.contains(change.reason.path);
  };
  for (size_t age = 0; age < std::min(runs.size(), remembered_runs); ++age) {
    const Run& run = runs[runs.size() - 1 - age];
    const bool is_alike =
        run.selection && std::ranges::any_of(run.selection->changes, is_changed_again);
    for (const PastFailure& failure : run.failures) {
      for (const size_t index : find(failure.test)) {
        rows[index].raise(Signal::failed_recently, std::exp2(-(age / half_life_in_runs)));
        // When everything fails, that says little of any one test.
        if (is_alike) rows[index].raise(Signal::failed_with, 1 / std::sqrt(run.failures.size()));
      }
    }
  }
}

void estimate_durations(Candidates& candidates) {
  std::vector<uint64_t> known;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (candidates.tests[index].is_timed) known.push_back(candidates.rows[index].microseconds);
  }
  if (known.empty()) return;
  const auto median = known.begin() + known.size() / 2;
  std::ranges::nth_element(known, median);
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (!candidates.tests[index].is_timed) candidates.rows[index].microseconds = *median;
  }
}

}  // namespace

void add_past(Candidates& candidates, const History& history, const Verdict& verdict) {
  if (!history.runs().empty()) {
    std::vector<Row>& rows = candidates.rows;
    const Finder find(candidates, verdict);
    add_failures(rows, history.runs(), verdict, find);
    for (const FailingTest& failing : failing_after(history.runs())) {
      for (const size_t index : find(failing.test)) rows[index][Signal::failing] = 1;
    }
    for (const FlakyTest& flaky : flaky_tests(history)) {
      for (const size_t index : find(flaky.test)) rows[index].raise(Signal::flaky, flaky.score());
    }
    for (const auto& [test, microseconds] : typical_durations(history)) {
      for (const size_t index : find(test)) {
        rows[index].microseconds = microseconds;
        candidates.tests[index].is_timed = true;
      }
    }
  }
  estimate_durations(candidates);
}

}  // namespace testsift::rank
