// One entry of the run history: a `testsift run`, or one imported report.
// The `fields` lists are the stored format: changing one takes a new schema version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "lib/model/shard.h"
#include "lib/model/test_record.h"

namespace testsift {

struct TestName {
  std::string suite;  // Empty if an imported report could not be tied to one.
  std::string id;     // As the map spells it.

  auto operator<=>(const TestName&) const = default;
  static auto fields(auto& self) { return std::tie(self.suite, self.id); }
};

// What became of one test in one run.
struct PastResult {
  TestName test;
  Outcome outcome = Outcome::unknown;
  std::optional<uint64_t> microseconds;

  static auto fields(auto& self) { return std::tie(self.test, self.outcome, self.microseconds); }
};

struct PastFailure {
  TestName test;             // The id is empty if the runner failed and named no test.
  bool was_selected = true;  // False for a miss.
  bool was_failing = false;  // It was selected because it had failed before.
  bool was_quarantined = false;

  static auto fields(auto& self) {
    return std::tie(self.test, self.was_selected, self.was_failing, self.was_quarantined);
  }
};

struct PastSuite {
  std::string name;
  // Whether it was asked for, and if so how much of it was started. Histories store the numbers.
  // It is cut short if a budget or --fail-fast kept selected tests from running.
  enum class Extent : uint8_t { left_out, none, part, whole, cut_short } extent = Extent::left_out;
  uint64_t tests = 0;  // Those that ran. The durations are sums over tests.
  uint64_t microseconds = 0;
  uint64_t selected_tests = 0;  // Those of them that the selection held.
  uint64_t selected_microseconds = 0;

  static auto fields(auto& self) {
    return std::tie(self.name, self.extent, self.tests, self.microseconds, self.selected_tests,
                    self.selected_microseconds);
  }
};

// Codes and kinds of edit go by their names in `select --format json`.
struct PastReason {
  std::string code;
  std::string path;
  std::string message;

  static auto fields(auto& self) { return std::tie(self.code, self.path, self.message); }
};

struct PastChange {
  PastReason reason;  // Its path is the changed one.
  std::string edit;
  bool is_drift = false;
  uint64_t test_count = 0;

  static auto fields(auto& self) {
    return std::tie(self.reason, self.edit, self.is_drift, self.test_count);
  }
};

// The verdict that a run began with. Its counts and durations are the map's.
struct PastSelection {
  static constexpr size_t most_listed = 1000;  // Of reasons, and of changes.

  bool runs_everything = false;
  uint64_t selected = 0;
  uint64_t total = 0;
  uint64_t selected_microseconds = 0;
  uint64_t total_microseconds = 0;
  std::vector<PastReason> reasons;
  std::vector<PastChange> changes;  // The branch's own come first.

  static auto fields(auto& self) {
    return std::tie(self.runs_everything, self.selected, self.total, self.selected_microseconds,
                    self.total_microseconds, self.reasons, self.changes);
  }
};

// Histories store the numbers.
enum class RunKind : uint8_t {
  selective,
  shadow,    // Everything ran, as the user asked, and the selection was measured against it.
  backstop,  // The same, for "full_suite_every".
  imported,
  imported_shadow,
};

inline std::string_view name_of(RunKind kind) {
  constexpr auto names =
      std::to_array({"selective", "shadow", "backstop", "imported", "imported_shadow"});
  return names.at(static_cast<size_t>(kind));
}

struct Run {
  std::string key;    // The same in every history that holds this run, and no other run's.
  uint64_t time = 0;  // When it ended, in Unix milliseconds.
  RunKind kind = RunKind::selective;
  std::string commit;
  std::string content;    // A hash of the tested files, edits included. Empty if that is unknown.
  std::string variant;    // The user's name for the platform or settings that it ran with.
  std::string arguments;  // A hash of those given to the runners, which may hold secrets.
  Shard shard;
  std::optional<PastSelection> selection;  // Nothing for an import that found no base.
  std::vector<PastSuite> suites;           // All that were known at the time.
  std::vector<PastFailure> failures;

  // Two runs that agree on these should have the same outcomes.
  [[nodiscard]] auto conditions() const { return std::tie(content, variant, arguments); }
  [[nodiscard]] bool measures_misses() const {
    return kind != RunKind::selective && kind != RunKind::imported;
  }
  static auto fields(auto& self) {
    return std::tie(self.key, self.time, self.kind, self.commit, self.content, self.variant,
                    self.arguments, self.shard, self.selection, self.suites, self.failures);
  }
};

}  // namespace testsift
