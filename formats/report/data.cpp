#include "formats/report/data.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "formats/output/wording.h"

namespace testsift {
namespace {

using Json = nlohmann::json;

Json list_of(const auto& items, const auto& json_of_item) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(json_of_item(item));
  return list;
}

uint64_t unix_seconds(uint64_t milliseconds) {
  return milliseconds / 1000;
}

Json wording_of(const Reason& reason) {
  return {{"code", info_of(reason.code).name},
          {"message", reason.message()},
          {"cure", reason.advice()},
          {"whole", runs_whole(reason.code)}};
}

// Thousands of files share a few reasons.
class ReasonTable {
 public:
  size_t number_of(const Reason& reason) {
    const auto [entry, is_new] = numbers_.try_emplace({reason.code, reason.detail}, list_.size());
    if (is_new) list_.push_back(wording_of(reason));
    return entry->second;
  }
  [[nodiscard]] const Json& list() const { return list_; }

 private:
  std::map<std::pair<Code, std::string>, size_t> numbers_;
  Json list_ = Json::array();
};

Json json_of_test(const TestRecord& test) {
  Json fields = {{"id", test.id}};
  if (test.result.microseconds) fields["time"] = *test.result.microseconds;
  if (test.result.outcome != Outcome::passed && test.result.outcome != Outcome::unknown) {
    fields["outcome"] = name_of(test.result.outcome);
  }
  return fields;
}

Json json_of_file(const FileImpact& file, ReasonTable& reasons) {
  Json fields = {{"path", file.reason.path},
                 {"reason", reasons.number_of(file.reason)},
                 {"selected", file.selected}};
  if (file.unmapped != 0) fields["unmapped"] = file.unmapped;
  for (const auto& [how, tests] : file.ties) fields["ties"][std::string(how)] = tests;
  return fields;
}

Json json_of_sets(const TestSets& sets) {
  Json list = Json::array();
  for (uint32_t set = 0; set < sets.size(); ++set) list.push_back(sets.runs(set));
  return list;
}

Json json_of_reason(const Reason& reason) {
  Json fields = wording_of(reason);
  fields["path"] = reason.path;
  return fields;
}

Json json_of_past_reason(const PastReason& reason) {
  const std::optional<Code> code = code_named(reason.code);
  return {{"code", reason.code},
          {"message", reason.message},
          {"cure", code ? info_of(*code).cure : ""},
          {"whole", code && runs_whole(*code)},
          {"path", reason.path}};
}

// What a Verdict and a PastSelection have in common. No suite is named if all run whole.
Json size_of(const auto& selection, const auto& suites, const auto& is_whole) {
  Json fields = {{"selected", selection.selected},
                 {"total", selection.total},
                 {"selected_time", selection.selected_microseconds},
                 {"total_time", selection.total_microseconds}};
  if (!selection.runs_everything) return fields;
  Json& names = fields["whole_suites"] = Json::array();
  for (const auto& suite : suites) {
    if (is_whole(suite)) names.push_back(suite.name);
  }
  if (names.size() == suites.size()) names.clear();
  return fields;
}

Json json_of_verdict(const Verdict& verdict, ReasonTable& reasons) {
  Json fields =
      size_of(verdict, verdict.suites, [](const SuiteVerdict& suite) { return suite.runs_whole; });
  fields["reasons"] = list_of(verdict.reasons, json_of_reason);
  fields["changes"] = list_of(verdict.changes, [](const ChangeVerdict& change) {
    Json row = json_of_reason(change.reason);
    row.update({{"edit", edit_of(change)}, {"tests", change.test_count}});
    return row;
  });
  fields["picks"] = list_of(verdict.picks, [&](const Pick& pick) {
    return Json{{"id", pick.id}, {"reason", reasons.number_of({pick.code})}};
  });
  return fields;
}

Json json_of_run(const Run& run) {
  const PastSelection& selection = *run.selection;
  Json fields = size_of(selection, run.suites, [](const PastSuite& suite) {
    return suite.extent == PastSuite::Extent::whole && suite.selected_tests == suite.tests;
  });
  fields["run"] = {{"time", unix_seconds(run.time)}, {"commit", run.commit}};
  fields["reasons"] = list_of(selection.reasons, json_of_past_reason);
  fields["changes"] = list_of(selection.changes, [](const PastChange& change) {
    Json row = json_of_past_reason(change.reason);
    row.update(
        {{"edit", change.edit + (change.is_drift ? ", drift" : "")}, {"tests", change.test_count}});
    return row;
  });
  fields["picks"] = Json::array();
  return fields;
}

Json json_of_trial(const Trial& trial) {
  const Workload& work = trial.workload;
  const auto json_of_miss = [](const Miss& miss) {
    return Json{{"suite", miss.test.suite}, {"id", miss.test.id}, {"flaky", miss.is_flaky}};
  };
  return {{"time", unix_seconds(trial.time)},
          {"commit", trial.commit},
          {"runs", trial.runs},
          {"all", {{"tests", work.tests}, {"time", work.microseconds}}},
          {"selected", {{"tests", work.selected_tests}, {"time", work.selected_microseconds}}},
          {"failures", trial.failures},
          {"misses", list_of(trial.misses, json_of_miss)}};
}

Json json_of_accuracy(const Accuracy& accuracy) {
  Json fields = {{"trials", list_of(accuracy.trials, json_of_trial)},
                 {"runs", accuracy.runs},
                 {"failing", accuracy.failing_trials},
                 {"would_have_passed", accuracy.trials_that_would_have_passed}};
  if (const std::optional<double> bound = accuracy.miss_rate_bound()) fields["miss_bound"] = *bound;
  return fields;
}

Json json_of_flaky(const FlakyTest& flaky) {
  return {{"id", flaky.test.id},
          {"runs", flaky.runs},
          {"failures", flaky.failures},
          {"last_failure", unix_seconds(flaky.last_failure_time)},
          {"broken", flaky.is_broken()}};
}

}  // namespace

std::string page_data(const ReportContent& report, const Imprint& imprint) {
  ReasonTable reasons;
  Json data = {{"project", imprint.project},
               {"version", imprint.version},
               {"written_at", imprint.written_at},
               {"map", {{"commit", report.header.commit}, {"built_at", report.header.built_at}}},
               {"runs", report.runs}};
  data["tests"] = list_of(report.impact.tests, json_of_test);
  data["files"] = list_of(report.impact.files,
                          [&](const FileImpact& file) { return json_of_file(file, reasons); });
  data["sets"] = json_of_sets(report.impact.sets);
  data["shadow"] = json_of_accuracy(report.accuracy);
  data["flaky"] = list_of(report.flaky, json_of_flaky);
  if (report.untested) data["untested"] = *report.untested;
  if (report.verdict) {
    data["selection"] = json_of_verdict(*report.verdict, reasons);
  } else if (report.last_run) {
    data["selection"] = json_of_run(*report.last_run);
  }
  data["reasons"] = reasons.list();
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace testsift
