#include "lib/backtest/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "lib/base/text.h"

namespace testsift::backtest {
namespace {

using Trials = std::vector<const Trial*>;

Trials those(const std::vector<Trial>& trials, const auto& belongs) {
  Trials chosen;
  for (const Trial& trial : trials) {
    if (belongs(trial)) chosen.push_back(&trial);
  }
  return chosen;
}

Share spread_of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const size_t count = values.size();
  return {std::reduce(values.begin(), values.end()) / static_cast<double>(count),
          std::midpoint(values[(count - 1) / 2], values[count / 2])};
}

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

Figures figures_of(const Trials& trials, Score Trial::* rule) {
  Figures figures;
  std::vector<double> tests;
  std::vector<double> times;
  for (const Trial* trial : trials) {
    const Score& score = trial->*rule;
    figures.missed_tests += score.missed.size();
    figures.trials_with_miss += score.missed.empty() ? 0 : 1;
    figures.gone_green += trial->would_go_green(score) ? 1 : 0;
    figures.ran_everything += score.runs_everything ? 1 : 0;
    tests.push_back(ratio(score.tests, trial->tests));
    // Where a runner gives no durations, each test counts alike.
    times.push_back(trial->microseconds == 0 ? tests.back()
                                             : ratio(score.microseconds, trial->microseconds));
  }
  figures.tests = spread_of(std::move(tests));
  figures.time = spread_of(std::move(times));
  return figures;
}

Group group_of(std::string_view key, std::string label, const Trials& trials) {
  Group group{.key = std::string(key),
              .label = std::move(label),
              .trials = trials.size(),
              .selected = figures_of(trials, &Trial::selected),
              .file_level = figures_of(trials, &Trial::file_level)};
  for (const Trial* trial : trials) group.failing_tests += trial->failing.size();
  return group;
}

std::vector<Group> groups_of(const std::vector<Trial>& trials) {
  std::vector<Group> groups;
  const auto add = [&](std::string_view key, std::string label, const auto& belongs) {
    groups.push_back(group_of(key, std::move(label), those(trials, belongs)));
  };
  add("code_commits", "commits to code",
      [](const Trial& trial) { return !trial.is_fault() && !trial.touches_always_run; });
  add("config_commits", "commits to build config",
      [](const Trial& trial) { return !trial.is_fault() && trial.touches_always_run; });
  add("commits", "all commits", [](const Trial& trial) { return !trial.is_fault(); });
  add("faults", "all faults",
      [](const Trial& trial) { return trial.is_fault() && !trial.failing.empty(); });
  for (const TrialKind kind : fault_kinds) {
    add(name_of(kind), fmt::format("  {}", name_of(kind)),
        [&](const Trial& trial) { return trial.kind == kind && !trial.failing.empty(); });
  }
  return groups;
}

std::vector<CommonReason> common_reasons(const std::vector<Trial>& trials) {
  std::map<std::pair<std::string, std::string>, CommonReason> counts;
  for (const Trial& trial : trials) {
    std::set<const CommonReason*> seen;
    for (const WholeReason& reason : trial.reasons) {
      CommonReason& common = counts.try_emplace({reason.code, reason.path}, reason).first->second;
      if (seen.insert(&common).second) ++common.trials;
    }
  }
  std::vector<CommonReason> reasons;
  reasons.reserve(counts.size());
  for (auto& [key, common] : counts) reasons.push_back(std::move(common));
  std::ranges::stable_sort(reasons, std::greater(), &CommonReason::trials);
  return reasons;
}

}  // namespace

Summary summarise(const std::vector<Trial>& trials) {
  Summary summary{
      .groups = groups_of(trials),
      .reasons = common_reasons(trials),
      .misses = those(trials, [](const Trial& trial) { return !trial.selected.missed.empty(); })};
  std::vector<double> decisions;
  std::set<std::string_view> flaky;
  for (const Trial& trial : trials) {
    if (trial.is_fault() && trial.failing.empty()) ++summary.harmless_faults;
    if (!trial.map.empty()) decisions.push_back(static_cast<double>(trial.decision_microseconds));
    flaky.insert(trial.flaky.begin(), trial.flaky.end());
  }
  summary.flaky_tests = flaky.size();
  summary.median_decision_microseconds = static_cast<uint64_t>(spread_of(decisions).median);
  return summary;
}

std::vector<std::string> reproduction_of(const Trial& trial, const Findings& findings) {
  const std::string config =
      findings.config.empty() ? "" : " --config " + shell_quoted(findings.config);
  return {
      fmt::format("git clone --quiet --shared --no-checkout {} miss && cd miss",
                  shell_quoted(findings.repository)),
      fmt::format("git checkout --quiet {} && testsift record{}", trial.map_commit, config),
      fmt::format("git checkout --quiet {} && git apply {}", trial.base, shell_quoted(trial.patch)),
      fmt::format("testsift select --since HEAD --format human{}", config)};
}

}  // namespace testsift::backtest
