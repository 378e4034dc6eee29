#include "lib/backtest/examiner.h"

#include <algorithm>
#include <chrono>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/changes/select_tests.h"
#include "lib/store/map_reader.h"

namespace testsift::backtest {
namespace {

struct Plans {
  Plan selected;
  Plan file_level;
};

void list_changes(Trial& trial, const ScratchTree& scratch, const Rules& rules) {
  const std::string listing =
      scratch.git({"diff", "--name-only", "--no-renames", "-z", trial.base, "--"});
  for (const std::string_view path : split(listing, '\0')) {
    trial.changed.emplace_back(path);
    trial.touches_always_run |= rules.always_run.matches(path);
  }
}

std::vector<WholeReason> always_run_reasons(const Trial& trial, const Rules& rules) {
  Verdict verdict;
  for (const std::string& path : trial.changed) {
    if (rules.always_run.matches(path)) verdict.reasons.push_back({Code::always_run, path});
  }
  return whole_reasons(verdict);
}

// `counted` has the tests of which shares are taken.
void score(Trial& trial, const Plans& plans, const Truth& counted,
           const std::vector<Breakage>& breakages, const Rules& rules) {
  const Score all = score_of(plan_everything(rules), counted, {}, rules);
  if (all.tests == 0) throw NoVerdict("no test could be run", "");
  trial.tests = all.tests;
  trial.microseconds = all.microseconds;
  trial.selected = score_of(plans.selected, counted, breakages, rules);
  trial.file_level = score_of(plans.file_level, counted, breakages, rules);
}

Plans plans_from_map(Trial& trial, const Repository& repository, const Rules& rules) {
  const auto start = std::chrono::steady_clock::now();
  const Verdict verdict =
      select_tests(repository, rules, {.map_path = trial.map, .since = trial.base});
  trial.decision_microseconds =
      (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
  trial.reasons = whole_reasons(verdict);

  std::vector<std::string> changed;
  changed.reserve(verdict.changes.size());
  for (const ChangeVerdict& change : verdict.changes) changed.push_back(change.reason.path);
  return {plan_for(verdict, rules), plan_by_files(changed, open_map(trial.map), rules)};
}

bool is_red(const Truth& truth) {
  return std::ranges::any_of(truth.suites, [](const auto& suite) { return suite.second.is_red; });
}

}  // namespace

void Examiner::examine(Trial& trial, const std::string& patch) const {
  const Tree base{trial.base};
  const Tree changed = trial.is_fault() ? Tree{trial.base, patch} : Tree{trial.commit};
  trial.patch = lab.keep_patch(patch);
  scratch.check_out(changed);
  list_changes(trial, scratch, rules);

  // With one suite, such a change runs everything whatever the map says. It can miss nothing, so
  // it is worth neither a recording nor a run.
  if (trial.touches_always_run && rules.suites.size() == 1) {
    trial.reasons = always_run_reasons(trial, rules);
    score(trial, {plan_everything(rules), plan_everything(rules)}, lab.sound_run(), {}, rules);
    return;
  }
  trial.map = lab.map(trial.map_commit);
  scratch.check_out(changed);
  const Plans plans = plans_from_map(trial, scratch.repository(), rules);

  const Truth after = lab.truth(changed, Take::first);
  trial.truth = lab.truth_path(changed, Take::first);
  std::vector<Breakage> breakages;
  if (is_red(after)) breakages = breakages_between(lab.truth(base, Take::first), after, rules);
  // Any of the tests may be the one that shows such a failure, so no selection can take credit.
  if (std::ranges::any_of(breakages, &Breakage::is_unexplained)) {
    throw NoVerdict("the tests ran and the runner failed, but it blamed none of them", "");
  }

  // A miss counts only if the test fails again with the change, and passes again without it.
  const auto is_missed = [&](const Breakage& one) { return !shows(plans.selected, one, rules); };
  if (std::ranges::any_of(breakages, is_missed)) {
    const std::vector<Breakage> again =
        breakages_between(lab.truth(base, Take::second), lab.truth(changed, Take::second), rules);
    std::erase_if(breakages, [&](const Breakage& one) {
      const bool is_flaky = is_missed(one) && !holds(again, one);
      if (is_flaky) trial.flaky.push_back(one.name(rules));
      return is_flaky;
    });
  }
  for (const Breakage& breakage : breakages) trial.failing.push_back(breakage.name(rules));
  trial.only_breaks_loading =
      !breakages.empty() && std::ranges::all_of(breakages, &Breakage::is_load_error);

  // A fault hides tests and distorts their times, so its shares are of the sound tree's.
  score(trial, plans, trial.is_fault() ? lab.sound_run() : after, breakages, rules);
}

}  // namespace testsift::backtest
