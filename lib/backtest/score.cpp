#include "lib/backtest/score.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/text.h"
#include "lib/runners/drivers.h"
#include "lib/source/facts.h"

namespace testsift::backtest {
namespace {

bool has_failed(const TestResults& tests, std::string_view id) {
  const auto found = tests.find(std::string(id));
  return found != tests.end() && is_failure(found->second.outcome);
}

bool has_tests_in(const TestResults& tests, const std::string& container) {
  const auto found = tests.lower_bound(container + "::");
  return found != tests.end() && container_of(found->first) == container;
}

void add_breakages(uint32_t suite, const SuiteTruth& before, const SuiteTruth& after, Family family,
                   std::vector<Breakage>& breakages) {
  bool blames_a_test = false;
  for (const auto& [id, result] : after.tests) {
    if (!is_failure(result.outcome)) continue;
    blames_a_test = true;
    if (has_failed(before.tests, id) || has_failed(before.tests, container_of(id))) continue;
    const bool had_tests = has_tests_in(before.tests, id);
    const bool is_bare_package = family == Family::go && name_in(id).empty() && !had_tests;
    breakages.push_back({suite, id, had_tests || is_bare_package, is_bare_package});
  }
  // A suite that was red may still have stopped starting.
  const bool is_news = !before.is_red || (after.tests.empty() && !before.tests.empty());
  if (after.is_red && !blames_a_test && is_news) {
    breakages.push_back({suite, "", after.tests.empty(), true});
  }
}

bool runs(const std::optional<Part>& part, std::string_view id, const Suite& suite) {
  return part && (part->holds(id) || part->holds(find_driver(suite.runner)->function_of(id)));
}

std::string cure_for(const Reason& reason) {
  // A path is given as a pattern, in which brackets make a wildcard plain.
  std::string pattern;
  for (const char c : reason.path) {
    pattern += contains("*?[", {&c, 1}) ? fmt::format("[{}]", c) : std::string(1, c);
  }
  switch (reason.code) {
    case Code::unexplained_file:
    case Code::new_file:
    case Code::unexplained_source:
    case Code::new_source:
      return fmt::format(R"("ignore": [{0:?}], or "links": {{{0:?}: ["ITS TESTS"]}})", pattern);
    case Code::unmeasured_lines:
    case Code::reach_unknown:
      return fmt::format(R"("trust_coverage": [{:?}])", pattern);
    default:
      return std::string(reason.advice());
  }
}

}  // namespace

std::string Breakage::name(const Rules& rules) const {
  return id.empty() ? fmt::format("(suite {})", rules.suites[suite].name) : id;
}

std::vector<Breakage> breakages_between(const Truth& before, const Truth& after,
                                        const Rules& rules) {
  std::vector<Breakage> breakages;
  for (uint32_t index = 0; index < rules.suites.size(); ++index) {
    const Suite& suite = rules.suites[index];
    add_breakages(index, before.suites.at(suite.name), after.suites.at(suite.name), suite.family,
                  breakages);
  }
  return breakages;
}

bool shows(const Plan& plan, const Breakage& breakage, const Rules& rules) {
  const std::optional<Part>& part = plan.parts[breakage.suite];
  if (!part) return false;
  if (breakage.has_no_tests || runs(part, breakage.id, rules.suites[breakage.suite])) return true;
  // Any test of a file that does not load shows that.
  return std::ranges::any_of(*part->only, [&](std::string_view selected) {
    return container_of(selected) == breakage.id;
  });
}

Score score_of(const Plan& plan, const Truth& tests, const std::vector<Breakage>& breakages,
               const Rules& rules) {
  Score score{.runs_everything = std::ranges::all_of(
                  plan.parts, [](const auto& part) { return part && part->is_whole(); })};
  for (uint32_t index = 0; index < rules.suites.size(); ++index) {
    const Suite& suite = rules.suites[index];
    for (const auto& [id, result] : tests.suites.at(suite.name).tests) {
      if (!runs(plan.parts[index], id, suite)) continue;
      ++score.tests;
      score.microseconds += result.microseconds.value_or(0);
    }
  }
  for (const Breakage& breakage : breakages) {
    if (!shows(plan, breakage, rules)) score.missed.push_back(breakage.name(rules));
  }
  return score;
}

Plan plan_everything(const Rules& rules) {
  return {.parts = std::vector<std::optional<Part>>(rules.suites.size(), Part{})};
}

Plan plan_by_files(const std::vector<std::string>& changed, const ImpactMap& map,
                   const Rules& rules) {
  Plan plan{.parts = std::vector<std::optional<Part>>(rules.suites.size())};
  for (const std::string& path : changed) {
    const std::optional<NodeId> file = map.find_file(path);
    const std::vector<TestId> tests =
        file ? map.touchers(*file, Touches::used) : std::vector<TestId>();
    const Family family = family_of(path);
    const bool is_test = match_test_file(rules, path, family) == TestMatch::by_name;
    const bool is_explained = is_test || !tests.empty() || rules.ignoring(path) != nullptr;
    if (rules.always_run.matches(path) || !is_explained) return plan_everything(rules);

    for (const TestId id : tests) {
      const TestRecord test = map.test(id);
      for (const uint32_t suite : suites_of(rules, test)) plan.add(suite, test.id);
    }
    if (!is_test) continue;
    const std::string container = container_for(path, family);
    for (const uint32_t suite : suites_running(rules, container, family)) {
      plan.add(suite, container);
    }
  }
  return plan;
}

std::vector<WholeReason> whole_reasons(const Verdict& verdict) {
  std::vector<WholeReason> reasons;
  for (const Reason& reason : verdict.reasons) {
    if (!runs_whole(reason.code)) continue;
    reasons.push_back({std::string(info_of(reason.code).name), reason.path, cure_for(reason)});
  }
  return reasons;
}

}  // namespace testsift::backtest
