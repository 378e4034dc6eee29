#include "lib/history/failing.h"

#include <algorithm>
#include <map>

namespace testsift {
namespace {

// One run's results, by file or package.
class RunIndex {
 public:
  explicit RunIndex(const StoredRun& run) : run_(run), results_(run.results()) {
    for (const PastResult& result : results_) {
      containers_[container_of(result.test.id)].emplace(result.test.id, &result);
    }
  }

  [[nodiscard]] bool has_passed(const TestName& test) const {
    const Results& siblings = siblings_of(test);
    const auto [first, last] = siblings.equal_range(test.id);
    const auto is_pass = [&](const auto& entry) { return passes(*entry.second, test); };
    if (!name_in(test.id).empty()) return std::any_of(first, last, is_pass);
    // A file or package that could not be loaded now can.
    return std::ranges::any_of(siblings, is_pass);
  }

  // Whether its file or its suite ran to the end without it.
  [[nodiscard]] bool lacks(const TestName& test) const {
    const Results& siblings = siblings_of(test);
    if (siblings.contains(test.id) || !run_.shard.is_whole()) return false;
    const auto is_ours = [&](const auto& entry) { return is_same_suite(entry.second->test, test); };
    const auto has_failed = [](const auto& entry) { return is_failure(entry.second->outcome); };
    if (std::ranges::any_of(siblings, is_ours)) return std::ranges::none_of(siblings, has_failed);
    const auto suite = std::ranges::find(run_.suites, test.suite, &PastSuite::name);
    return suite != run_.suites.end() && suite->extent == PastSuite::Extent::whole &&
           run_.failures.empty();
  }

 private:
  using Results = std::multimap<std::string_view, const PastResult*>;

  [[nodiscard]] const Results& siblings_of(const TestName& test) const {
    static const Results none;
    const auto found = containers_.find(container_of(test.id));
    return found == containers_.end() ? none : found->second;
  }

  // Any suite answers for one that was never known, or has been renamed since.
  [[nodiscard]] bool is_same_suite(const TestName& now, const TestName& failed) const {
    return now.suite == failed.suite ||
           std::ranges::count(run_.suites, failed.suite, &PastSuite::name) == 0;
  }

  // A file that ran counts as skipped if one of its tests was, though the others passed.
  [[nodiscard]] bool passes(const PastResult& result, const TestName& failed) const {
    const bool is_partly_skipped_file = result.outcome == Outcome::skipped && result.microseconds > 0 &&
                                        name_in(result.test.id).empty();
    return (result.outcome == Outcome::passed || is_partly_skipped_file) &&
           is_same_suite(result.test, failed);
  }

  const StoredRun& run_;
  std::vector<PastResult> results_;
  std::map<std::string_view, Results> containers_;
};

auto name_of(const FailingTest& failing) {
  return std::tie(failing.variant, failing.test);
}

void remove_recovered(std::vector<FailingTest>& failing, const StoredRun& run) {
  if (std::ranges::count(failing, run.variant, &FailingTest::variant) == 0) return;
  const RunIndex index(run);
  std::erase_if(failing, [&](const FailingTest& old) {
    return old.variant == run.variant && index.has_passed(old.test);
  });
  for (FailingTest& old : failing) {
    old.seems_gone |= old.variant == run.variant && index.lacks(old.test);
  }
}

void add_failures(std::vector<FailingTest>& failing, const Run& run) {
  for (const PastFailure& failure : run.failures) {
    if (!failure.test.id.empty()) failing.push_back({run.variant, failure.test, run.time});
  }
  // The latest failure of each test comes first, and stays.
  std::ranges::reverse(failing);
  std::ranges::stable_sort(failing, {}, name_of);
  failing.erase(std::ranges::unique(failing, {}, name_of).begin(), failing.end());
}

}  // namespace

std::vector<FailingTest> failing_after(std::span<const StoredRun> runs,
                                       std::vector<FailingTest> before) {
  for (const StoredRun& run : runs) {
    if (run.packed_results.empty()) continue;
    remove_recovered(before, run);
    if (!run.failures.empty()) add_failures(before, run);
  }
  return before;
}

}  // namespace testsift
