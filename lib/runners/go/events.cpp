#include "lib/runners/go/events.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "lib/base/text.h"
#include "lib/runners/json_fields.h"

namespace testsift::go {
namespace {

std::optional<uint64_t> duration_of(const nlohmann::json& event) {
  const auto found = event.find("Elapsed");
  return found != event.end() && found->is_number() ? to_microseconds(*found) : std::nullopt;
}

Outcome outcome_named(std::string_view action) {
  if (action == "pass") return Outcome::passed;
  if (action == "skip") return Outcome::skipped;
  return action == "fail" ? Outcome::failed : Outcome::unknown;
}

}  // namespace

std::string EventReader::read(std::string_view line) {
  const auto event = nlohmann::json::parse(line, nullptr, false);
  const std::string action = text_at(event, "Action");
  if (action.empty()) return std::string(line) + '\n';
  std::string output = text_at(event, "Output");
  const std::string package = text_at(event, "Package");
  if (package.empty()) return output;  // The compiler's.

  const std::string name = text_at(event, "Test");
  const std::string test = name.substr(0, name.find('/'));
  auto& held = held_[package];
  if (action == "output") {
    if (verbose_) return output;
    if (!output.starts_with("=== ") && output != "PASS\n") held[test] += output;
  }
  if (name != test) return {};
  if (action == "run") results[package].try_emplace(test, Outcome::cut_short);

  const Outcome outcome = outcome_named(action);
  if (outcome == Outcome::unknown) return {};
  TestResult& known = results[package][test];
  if (known.outcome == Outcome::cut_short) known.outcome = outcome;
  known.add({outcome, duration_of(event)});  // -count repeats tests.
  if (!test.empty()) {
    const std::string text = std::exchange(held[test], {});
    return outcome == Outcome::failed ? text : "";
  }
  // What is still held is from tests that never finished, and the package's summary.
  std::string shown;
  for (const auto& [owner, text] : held) shown += owner.empty() ? "" : text;
  shown += held[""];
  held.clear();
  return shown;
}

}  // namespace testsift::go
