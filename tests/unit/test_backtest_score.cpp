#include <gmock/gmock.h>

#include "lib/backtest/score.h"

namespace testsift::backtest {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using enum Outcome;
using Outcomes = std::map<std::string, Outcome>;

Rules pytest_rules() {
  Rules rules;
  rules.suites.push_back({.name = "py", .runner = "pytest"});
  return rules;
}

Truth truth_of(const Outcomes& outcomes) {
  SuiteTruth suite{.is_red = outcomes.empty()};
  for (const auto& [id, outcome] : outcomes) {
    suite.tests[id] = {outcome, 10};
    suite.is_red |= is_failure(outcome);
  }
  return {.suites = {{"py", suite}}};
}

Score score(const std::vector<std::string>& selection, const Outcomes& before,
            const Outcomes& after) {
  const Rules rules = pytest_rules();
  Plan plan{.parts = {std::nullopt}};
  for (const std::string& id : selection) plan.add(0, id);
  return score_of(plan, truth_of(after),
                  breakages_between(truth_of(before), truth_of(after), rules), rules);
}

TEST(BacktestScore, AFileOrAFunctionStandsForItsTests) {
  const Outcomes after = {
      {"a.py::f[1]", failed}, {"a.py::f[2]", passed}, {"a.py::f2", failed}, {"b.py::g", cut_short}};
  const Score result = score({"a.py::f", "b.py"}, {{"b.py::g", passed}}, after);
  EXPECT_THAT(result.missed, ElementsAre("a.py::f2"));
  EXPECT_EQ(result.tests, 3);
  EXPECT_EQ(result.microseconds, 30);
}

TEST(BacktestScore, WhatFailedAtTheBaseIsNoMiss) {
  const Outcomes before = {{"a.py::f", failed}, {"b.py", failed}, {"c.py::h", skipped}};
  const Outcomes after = {{"a.py::f", failed}, {"b.py::g", failed}, {"c.py::h", failed}};
  EXPECT_THAT(score({}, before, after).missed, ElementsAre("c.py::h"));
}

TEST(BacktestScore, OnlyItsOwnTestsShowThatAFileNoLongerLoads) {
  const Outcomes before = {{"a.py::f", passed}, {"b.py::g", passed}};
  const Outcomes after = {{"a.py", failed}, {"b.py::g", passed}};
  EXPECT_THAT(score({"a.py::f"}, before, after).missed, IsEmpty());
  EXPECT_THAT(score({"b.py::g"}, before, after).missed, ElementsAre("a.py"));
}

TEST(BacktestScore, AnyTestShowsThatASuiteNoLongerStarts) {
  const Outcomes before = {{"a.py::f", passed}};
  EXPECT_THAT(score({"a.py::f"}, before, {}).missed, IsEmpty());
  EXPECT_THAT(score({}, before, {}).missed, ElementsAre("(suite py)"));
}

}  // namespace
}  // namespace testsift::backtest
