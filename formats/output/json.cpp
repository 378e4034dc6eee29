#include <algorithm>

#include "formats/output/json_values.h"
#include "formats/output/writer.h"
#include "lib/base/lists.h"
#include "lib/base/unicode.h"

namespace testsift {
namespace {

constexpr int json_schema = 1;

OrderedJson json_of_suite(const Verdict& verdict, uint32_t index) {
  const SuiteVerdict& suite = verdict.suites[index];
  OrderedJson tests = OrderedJson::array();
  for (const Pick& pick : verdict.picks) {
    if (!suite.runs_whole && (pick.suites.empty() || holds(pick.suites, index)))
      tests.push_back(pick.id);
  }
  return {{"name", suite.name},
          {"runner", suite.runner},
          {"decision", suite.runs_whole ? "all" : "subset"},
          {"tests", std::move(tests)}};
}

}  // namespace

OrderedJson json_of(const Reason& reason) {
  return {{"code", info_of(reason.code).name},
          {"path", reason.path},
          {"message", reason.message()},
          {"cure", reason.advice()}};
}

OrderedJson json_of(const ChangeVerdict& change) {
  OrderedJson routes = OrderedJson::array();
  for (const Route& route : change.routes)
    routes.push_back({{"chain", route.chain}, {"tests", route.tests}});
  return {{"path", change.reason.path},
          {"edit", name_of(change.edit)},
          {"rule", info_of(change.reason.code).name},
          {"message", change.reason.message()},
          {"drift", change.is_drift},
          {"generated", change.is_generated},
          {"count", change.test_count},
          {"routes", std::move(routes)}};
}

std::string json_document(const OrderedJson& fields) {
  OrderedJson document = {{"schema", json_schema}};
  document.update(fields);
  std::string text;
  for (const char c : document.dump(2, ' ', false, OrderedJson::error_handler_t::replace)) {
    // In a CI log, `##` may start a command.
    if (c == '#' && text.ends_with('#')) {
      text += "\\u0023";
    } else {
      text += c;
    }
  }
  return text + '\n';
}

namespace {

std::string document_for(const Verdict& verdict) {
  OrderedJson tests = OrderedJson::array();
  for (const Pick& pick : verdict.picks) {
    if (!verdict.runs_everything) tests.push_back(pick.id);
  }
  OrderedJson reasons = OrderedJson::array();
  for (const Reason& reason : verdict.reasons) reasons.push_back(json_of(reason));
  OrderedJson changes = OrderedJson::array();
  for (const ChangeVerdict& change : verdict.changes) changes.push_back(json_of(change));
  OrderedJson suites = OrderedJson::array();
  for (uint32_t suite = 0; suite < verdict.suites.size(); ++suite) {
    if (verdict.only_suite.value_or(suite) == suite)
      suites.push_back(json_of_suite(verdict, suite));
  }
  return json_document(
      {{"decision", verdict.runs_everything ? "all" : "subset"},
       {"tests", std::move(tests)},
       {"selected", verdict.runs_everything ? verdict.total : verdict.selected},
       {"total", verdict.total},
       {"codegen", std::ranges::any_of(verdict.changes, &ChangeVerdict::is_generated)},
       {"reasons", std::move(reasons)},
       {"changes", std::move(changes)},
       {"suites", std::move(suites)}});
}

}  // namespace

Written write_json(const Verdict& verdict, const WriteOptions& /*options*/) {
  // JSON could only give such a test another name, under which no runner would find it.
  const auto misspelt = std::ranges::find_if(
      verdict.picks, [](const Pick& pick) { return as_valid_utf8(pick.id) != pick.id; });
  if (misspelt == verdict.picks.end()) return {document_for(verdict)};
  const Reason reason{Code::cannot_format, "", "it is not UTF-8: " + misspelt->id};
  Verdict whole = verdict;
  whole.runs_everything = true;
  whole.reasons.insert(whole.reasons.begin(), reason);
  for (SuiteVerdict& suite : whole.suites) suite.runs_whole = true;
  return {.text = document_for(whole), .widening = reason};
}

}  // namespace testsift
