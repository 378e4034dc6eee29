#include "lib/history/accuracy.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace testsift {
namespace {

struct Sample {
  Trial trial;
  std::map<TestName, const Run*> failures;  // With a run that missed it, or null.
};

void add_run(Sample& sample, const Run& run) {
  sample.trial.time = run.time;
  sample.trial.commit = run.commit;
  ++sample.trial.runs;
  for (const PastSuite& suite : run.suites) sample.trial.workload.add(suite);
  for (const PastFailure& failure : run.failures) {
    // Catching those is no credit to the selection.
    if (failure.was_failing) continue;
    const Run*& missed_by = sample.failures[failure.test];
    if (!failure.was_selected) missed_by = &run;
  }
}

void mark_flaky_misses(Sample& sample, const History& history) {
  if (sample.trial.misses.empty()) return;
  const std::string& content = sample.failures.at(sample.trial.misses.front().test)->content;
  for (const StoredRun& run : history.runs()) {
    if (content.empty() || run.content != content) continue;
    const std::vector<PastResult> results = run.results();
    for (Miss& miss : sample.trial.misses) {
      const auto result = std::ranges::lower_bound(results, miss.test, {}, &PastResult::test);
      miss.is_flaky |= result != results.end() && result->test == miss.test &&
                       result->outcome == Outcome::passed &&
                       run.conditions() == sample.failures.at(miss.test)->conditions();
    }
  }
}

void add_trial(Accuracy& accuracy, Trial trial) {
  if (!trial.is_narrowed()) trial.failures = 0;
  accuracy.narrowed_trials += trial.is_narrowed() ? 1 : 0;
  accuracy.runs += trial.runs;
  accuracy.workload.add(trial.workload);
  accuracy.failures += trial.failures;
  accuracy.misses += trial.misses.size();
  accuracy.failing_trials += trial.failures > 0 ? 1 : 0;
  accuracy.trials_with_a_miss += trial.misses.empty() ? 0 : 1;
  accuracy.trials_that_would_have_passed += trial.would_have_passed() ? 1 : 0;
  accuracy.trials.push_back(std::move(trial));
}

// The chance of at most `hits` in `tries`.
double binomial_tail(size_t hits, size_t tries, double rate) {
  double log_term = tries * std::log1p(-rate);
  double sum = 0;
  for (size_t k = 0; k <= hits; ++k) {
    sum += std::exp(log_term);
    log_term += std::log(rate / (1 - rate) * (tries - k) / (k + 1));
  }
  return sum;
}

}  // namespace

// The one-sided Clopper-Pearson bound, by bisection.
std::optional<double> Accuracy::miss_rate_bound() const {
  if (failing_trials == 0) return std::nullopt;
  double low = 0;
  double high = 1;
  while (high - low > 1e-7) {
    const double rate = (low + high) / 2;
    (binomial_tail(trials_with_a_miss, failing_trials, rate) > 0.05 ? low : high) = rate;
  }
  return high;
}

Accuracy accuracy_of(const History& history) {
  std::map<std::string_view, Sample> samples;
  for (const Run& run : history.runs()) {
    if (!run.measures_misses()) continue;
    add_run(samples[run.content.empty() ? run.commit : run.content], run);
  }
  Accuracy accuracy;
  for (auto& [content, sample] : samples) {
    sample.trial.failures = sample.failures.size();
    for (const auto& [test, missed_by] : sample.failures) {
      if (missed_by != nullptr) sample.trial.misses.push_back({test});
    }
    mark_flaky_misses(sample, history);
    add_trial(accuracy, std::move(sample.trial));
  }
  std::ranges::stable_sort(accuracy.trials, {}, &Trial::time);
  return accuracy;
}

}  // namespace testsift
