#include "formats/backtest/writers.h"
#include "formats/output/json_values.h"
#include "lib/backtest/journal.h"

namespace testsift::backtest {
namespace {

OrderedJson json_of(const Share& share) {
  return {{"mean", share.mean}, {"median", share.median}};
}

OrderedJson json_of(const Figures& figures) {
  return {{"missed_tests", figures.missed_tests}, {"trials_with_miss", figures.trials_with_miss},
          {"gone_green", figures.gone_green},     {"ran_everything", figures.ran_everything},
          {"tests", json_of(figures.tests)},      {"time", json_of(figures.time)}};
}

OrderedJson list_of(const auto& items, const auto& convert) {
  OrderedJson list = OrderedJson::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

std::string write_json(const Findings& findings, const Summary& summary) {
  OrderedJson groups;
  for (const Group& group : summary.groups) {
    groups[group.key] = {{"trials", group.trials},
                         {"failing_tests", group.failing_tests},
                         {"selected", json_of(group.selected)},
                         {"file_level", json_of(group.file_level)}};
  }
  const auto of_reason = [](const CommonReason& common) -> OrderedJson {
    return {{"code", common.reason.code},
            {"path", common.reason.path},
            {"cure", common.reason.cure},
            {"trials", common.trials}};
  };
  const auto of_miss = [&](const Trial* miss) -> OrderedJson {
    return {{"kind", name_of(miss->kind)},
            {"title", miss->title},
            {"base", miss->base},
            {"patch", miss->patch},
            {"missed", miss->selected.missed},
            {"reproduce", reproduction_of(*miss, findings)}};
  };
  const auto of_left_out = [](const LeftOut& one) -> OrderedJson {
    return {{"title", one.title}, {"cause", one.cause}};
  };
  const auto of_trial = [](const Trial& trial) { return OrderedJson::parse(journal_line(trial)); };
  return json_document({{"groups", std::move(groups)},
                        {"harmless_faults", summary.harmless_faults},
                        {"flaky_tests", summary.flaky_tests},
                        {"median_decision_microseconds", summary.median_decision_microseconds},
                        {"reasons", list_of(summary.reasons, of_reason)},
                        {"misses", list_of(summary.misses, of_miss)},
                        {"left_out", list_of(findings.left_out, of_left_out)},
                        {"trials", list_of(findings.trials, of_trial)}});
}

}  // namespace testsift::backtest
