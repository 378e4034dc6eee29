#include "formats/output/inspection.h"
#include "formats/output/json_values.h"
#include "lib/base/lists.h"

namespace testsift {
namespace {

OrderedJson json_of(std::span<const Tie> ties, const char* key) {
  return array_of(ties,
                  [&](const Tie& tie) { return OrderedJson{{key, tie.name}, {"how", tie.how}}; });
}

}  // namespace

std::string as_json(const Rules& rules) {
  std::vector<std::string> ignore = rules.default_ignore.list();
  append(ignore, rules.ignore.list());
  OrderedJson links = OrderedJson::object();
  for (const DeclaredLink& link : rules.links) links[link.paths.list()[0]] = link.tests.list();
  const auto json_of_suite = [](const Suite& suite) {
    return OrderedJson{{"name", suite.name},
                       {"runner", suite.runner},
                       {"root", or_null(suite.root)},
                       {"depends_on", or_null(suite.depends_on)}};
  };
  return json_document({{"config", rules.config_path},
                        {"max_age_days", rules.max_age_days},
                        {"always_run", rules.always_run.list()},
                        {"ignore", ignore},
                        {"fixture_folders", rules.fixture_folders.list()},
                        {"litter", rules.litter.list()},
                        {"report_litter", rules.report_litter.list()},
                        {"trust_coverage", rules.trust_coverage.list()},
                        {"always_select", rules.always_select.list()},
                        {"full_suite_every", rules.full_suite_every},
                        {"quarantine", rules.quarantine.list()},
                        {"quarantine_score", or_null(rules.quarantine_score)},
                        {"generated", rules.generated},
                        {"links", links},
                        {"suites", array_of(rules.suites, json_of_suite)}});
}

std::string as_json(const FileExplanation& file) {
  return json_document({{"path", file.path},
                        {"mapped", file.is_mapped},
                        {"tests", json_of(file.tests, "id")},
                        {"importers", file.importers},
                        {"ran_outside_tests", file.ran_outside_tests},
                        {"changed", file.is_changed},
                        {"effect", json_of(file.effect)}});
}

std::string as_json(const TestExplanation& test) {
  const auto json_of_cause = [](const TestExplanation::Cause& cause) {
    OrderedJson value = json_of(cause.reason);
    value["edit"] = cause.edit ? OrderedJson(name_of(*cause.edit)) : OrderedJson();
    value["chain"] = cause.chain;
    return value;
  };
  return json_document({{"id", test.id},
                        {"count", test.test_count},
                        {"outcome", name_of(test.result.outcome)},
                        {"microseconds", or_null(test.result.microseconds)},
                        {"files", json_of(test.files, "path")},
                        {"selected", !test.causes.empty()},
                        {"causes", array_of(test.causes, json_of_cause)}});
}

std::string as_json(const MapStats& stats) {
  const auto json_of_file = [](const MapStats::File& file) {
    return OrderedJson{{"path", file.path}, {"tests", file.tests}};
  };
  const auto json_of_suite = [](const MappedSuite& suite) {
    return OrderedJson{{"name", suite.name}, {"tests", suite.test_count}};
  };
  return json_document(
      {{"commit", stats.header.commit},
       {"built_at", stats.header.built_at},
       {"age_days", stats.header.age_in_days()},
       {"tests", stats.header.test_count},
       {"files", stats.touched_files},
       {"tracked_files", stats.header.file_count},
       {"pairs", stats.pairs},
       {"tests_per_file",
        {{"mean", stats.mean_tests_per_file()}, {"median", stats.median_tests_per_file}}},
       {"always_selected", stats.always_selected},
       {"suites", array_of(stats.header.suites, json_of_suite)},
       {"most_depended_on", array_of(stats.most_depended_on, json_of_file)},
       {"untouched_sources", stats.untouched_sources}});
}

}  // namespace testsift
