#include "lib/backtest/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/base/failure.h"
#include "lib/base/text.h"
#include "lib/model/soundness.h"

namespace testsift::backtest {

using Json = nlohmann::json;

// nlohmann/json finds these by the namespace of their types.
// NOLINTBEGIN(misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Score, runs_everything, tests, microseconds, missed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WholeReason, code, path, cure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, title, commit, base, map_commit, patch, map, truth,
                                   changed, touches_always_run, tests, microseconds, failing,
                                   only_breaks_loading, flaky, selected, file_level,
                                   decision_microseconds, reasons)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Usage, wall_seconds, cpu_seconds, bytes)
// NOLINTEND(misc-use-internal-linkage)

namespace {

constexpr int schema = 1;
constexpr int deepest_nesting = 8;

std::string line_of(Json document) {
  document["schema"] = schema;
  return document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename Enum>
Enum value_named(const std::string& name, Enum last) {
  for (int number = 0; number <= static_cast<int>(last); ++number) {
    if (name_of(static_cast<Enum>(number)) == name) return static_cast<Enum>(number);
  }
  throw std::runtime_error(fmt::format("\"{}\" is unknown", name));
}

auto decode(std::string_view text, const fs::path& path, const auto& convert) {
  try {
    const Json document = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > deepest_nesting) throw std::runtime_error("it is nested too deeply");
      return true;
    });
    if (document.at("schema") != schema) throw std::runtime_error("its schema is unknown");
    return convert(document);
  } catch (const std::exception& error) {
    throw Failure(fmt::format("cannot read {}: {:.200}", path.string(), error.what()),
                  "delete the file, and run `testsift backtest` again");
  }
}

Trial trial_from(const Json& document) {
  auto trial = document.get<Trial>();
  if (!is_object_id(trial.base) || (!trial.commit.empty() && !is_object_id(trial.commit))) {
    throw std::invalid_argument("a commit is not named by its id");
  }
  trial.kind = value_named(document.at("kind").get<std::string>(), fault_kinds.back());
  return trial;
}

Truth truth_from(const Json& document) {
  Truth truth{.usage = document.at("usage").get<Usage>(),
              .problem = document.at("problem").get<std::string>(),
              .cure = document.at("cure").get<std::string>()};
  for (const auto& [name, stored] : document.at("suites").items()) {
    SuiteTruth& suite = truth.suites[name];
    suite.is_red = stored.at("red").get<bool>();
    for (const auto& [id, result] : stored.at("tests").items()) {
      TestResult& test = suite.tests[id];
      test.outcome = value_named(result.at(0).get<std::string>(), Outcome::failed);
      if (!result.at(1).is_null()) test.microseconds = result.at(1).get<uint64_t>();
    }
  }
  return truth;
}

}  // namespace

std::string journal_line(const Trial& trial) {
  Json document = trial;
  document["kind"] = name_of(trial.kind);
  return line_of(std::move(document));
}

std::string truth_text(const Truth& truth) {
  Json suites = Json::object();
  for (const auto& [name, suite] : truth.suites) {
    Json tests = Json::object();
    for (const auto& [id, result] : suite.tests) {
      tests[id] = Json::array(
          {name_of(result.outcome), result.microseconds ? Json(*result.microseconds) : Json()});
    }
    suites[name] = {{"red", suite.is_red}, {"tests", std::move(tests)}};
  }
  return line_of({{"suites", std::move(suites)},
                  {"usage", truth.usage},
                  {"problem", truth.problem},
                  {"cure", truth.cure}});
}

std::vector<Trial> read_journal(const fs::path& path) {
  std::string text = read_file(path);
  text.erase(text.rfind('\n') + 1);
  std::vector<Trial> trials;
  for (const std::string_view line : split_lines(text)) {
    trials.push_back(decode(line, path, trial_from));
  }
  return trials;
}

Truth read_truth(const fs::path& path) {
  return decode(read_file(path), path, truth_from);
}

}  // namespace testsift::backtest
