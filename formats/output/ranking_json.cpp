#include <cmath>

#include "formats/output/json_values.h"
#include "formats/output/ranking.h"

namespace testsift {
namespace {

using namespace rank;

OrderedJson json_of_test(const Candidate& test, const Row& row, const Verdict& verdict) {
  OrderedJson suites = OrderedJson::array();
  for (const uint32_t suite : test.suites) suites.push_back(verdict.suites[suite].name);
  OrderedJson signals = OrderedJson::object();
  for (size_t signal = 0; signal < signal_count; ++signal) {
    const double value = std::round(row.signals[signal] * 1000.0) / 1000;
    if (value != 0) signals[std::string(signal_table[signal].name)] = value;
  }
  return {{"id", test.id},
          {"suites", std::move(suites)},
          {"known", test.is_known()},
          {"seconds", test.is_timed ? OrderedJson(row.microseconds / 1e6) : OrderedJson()},
          {"signals", std::move(signals)}};
}

OrderedJson json_of_comparison(const Comparison& comparison) {
  OrderedJson orders = OrderedJson::array();
  for (const Grade& each : comparison.grades) {
    orders.push_back({{"name", each.name},
                      {"wait_microseconds", each.waits},
                      {"caught", each.caught},
                      {"caught_by_a_third", each.caught_by_a_third}});
  }
  return {{"name", comparison.name}, {"orders", std::move(orders)}};
}

}  // namespace

std::string json_of(const Ranking& ranking, const std::optional<Split>& split,
                    const Verdict& verdict) {
  OrderedJson tests = OrderedJson::array();
  for (const uint32_t index : ranking.order) {
    tests.push_back(
        json_of_test(ranking.candidates.tests[index], ranking.candidates.rows[index], verdict));
    if (split) tests.back()["tier"] = split->blocks[index] ? "blocking" : "deferred";
  }
  OrderedJson advisers = OrderedJson::array();
  for (const Layer adviser : ranking.advisers) {
    advisers.push_back(adviser == Layer::embeddings ? "embeddings" : "language_model");
  }
  OrderedJson document = {{"decision", verdict.runs_everything ? "all" : "subset"},
                          {"order", ranking.model ? "model" : "default"},
                          {"advisers", std::move(advisers)},
                          {"warnings", ranking.warnings},
                          {"skipped", count_skipped(verdict, ranking)},
                          {"tests", std::move(tests)}};
  if (split) {
    document["recall"] = {{"caught", split->recall.caught}, {"lessons", split->recall.lessons}};
  }
  return json_document(document);
}

std::string json_of(const Training& training) {
  constexpr auto results =
      std::to_array({"too_few_lessons", "no_companion", "model_lost", "model_won"});
  OrderedJson comparisons = OrderedJson::array();
  for (const Comparison& each : training.comparisons) {
    comparisons.push_back(json_of_comparison(each));
  }
  return json_document({{"result", results.at(static_cast<size_t>(training.result))},
                        {"earlier_lessons", training.earlier_lessons},
                        {"later_lessons", training.later_lessons},
                        {"budgets", graded_budgets},
                        {"comparisons", std::move(comparisons)}});
}

}  // namespace testsift
