#include "lib/history/failing.h"

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/lists.h"

namespace testsift {
namespace {

// The shards of a job end at about the same time, so the search for them need not go far.
constexpr size_t most_runs_between_shards = 1000;

using Job = std::vector<const StoredRun*>;

// The last run, and the latest of each of its fellow shards. Empty until all have ended.
Job job_ending(std::span<const StoredRun> runs) {
  const StoredRun& last = runs.back();
  Job job;
  std::set<uint32_t> seen;
  for (size_t age = 0; age < std::min(runs.size(), most_runs_between_shards); ++age) {
    const StoredRun* run = &runs[runs.size() - 1 - age];
    const bool is_fellow = run->shard.count == last.shard.count && run->commit == last.commit &&
                           run->conditions() == last.conditions() && !run->packed_results.empty();
    if (is_fellow && seen.insert(run->shard.index).second) job.push_back(run);
    if (job.size() == last.shard.count) return job;
  }
  return {};
}

// The results of one run, or of the shards of a job, by file or package.
class RunIndex {
 public:
  explicit RunIndex(const Job& job) : run_(*job.front()) {
    for (const StoredRun* run : job) {
      append(results_, run->results());
      is_cut_short_ |=
          std::ranges::count(run->suites, PastSuite::Extent::cut_short, &PastSuite::extent) > 0;
      is_green_ &= run->failures.empty();
    }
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
    if (is_cut_short_ || siblings.contains(test.id)) return false;
    const auto is_ours = [&](const auto& entry) { return is_same_suite(entry.second->test, test); };
    const auto has_failed = [](const auto& entry) { return is_failure(entry.second->outcome); };
    if (std::ranges::any_of(siblings, is_ours)) return std::ranges::none_of(siblings, has_failed);
    const auto suite = std::ranges::find(run_.suites, test.suite, &PastSuite::name);
    return suite != run_.suites.end() && suite->extent == PastSuite::Extent::whole && is_green_;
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
    const bool is_partly_skipped_file = result.outcome == Outcome::skipped &&
                                        result.microseconds > 0 && name_in(result.test.id).empty();
    return (result.outcome == Outcome::passed || is_partly_skipped_file) &&
           is_same_suite(result.test, failed);
  }

  const StoredRun& run_;
  bool is_green_ = true;
  bool is_cut_short_ = false;
  std::vector<PastResult> results_;
  std::map<std::string_view, Results> containers_;
};

auto name_of(const FailingTest& failing) {
  return std::tie(failing.variant, failing.test);
}

void remove_recovered(std::vector<FailingTest>& failing, const StoredRun& run) {
  if (std::ranges::count(failing, run.variant, &FailingTest::variant) == 0) return;
  const RunIndex index({&run});
  std::erase_if(failing, [&](const FailingTest& old) {
    return old.variant == run.variant && index.has_passed(old.test);
  });
}

// By the last of `runs`. One shard alone cannot tell, as another may have the test.
void mark_gone(std::vector<FailingTest>& failing, std::span<const StoredRun> runs) {
  const auto is_in_doubt = [&](const FailingTest& old) {
    return !old.seems_gone && old.variant == runs.back().variant;
  };
  if (std::ranges::none_of(failing, is_in_doubt)) return;
  const Job job = job_ending(runs);
  if (job.empty()) return;
  const RunIndex index(job);
  for (FailingTest& old : failing) old.seems_gone |= is_in_doubt(old) && index.lacks(old.test);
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

std::vector<FailingTest> failing_after(std::span<const StoredRun> runs, size_t known,
                                       std::vector<FailingTest> before) {
  for (size_t next = known; next < runs.size(); ++next) {
    const StoredRun& run = runs[next];
    if (run.packed_results.empty()) continue;
    remove_recovered(before, run);
    mark_gone(before, runs.first(next + 1));
    if (!run.failures.empty()) add_failures(before, run);
  }
  return before;
}

}  // namespace testsift
