#include "lib/backtest/full_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/backtest/faults/targets.h"
#include "lib/base/paths.h"
#include "lib/git/snapshot.h"
#include "lib/merge/build_map.h"
#include "lib/source/facts.h"
#include "lib/suites/discover.h"
#include "lib/suites/recording.h"

namespace testsift::backtest {
namespace {

// What makes a runner go on after a failure, where it or a project's settings would stop.
Arguments keep_going(std::string_view runner) {
  // Hundreds of pytest's long tracebacks take so long that the run would pass for a hung one.
  if (runner == "pytest") return {"--continue-on-collection-errors", "--maxfail=0", "--tb=line"};
  if (runner == "jest" || runner == "vitest") return {"--bail=0"};
  if (runner == "nextest") return {"--no-fail-fast"};
  if (runner == "maven") return {"-Dmaven.test.failure.ignore=true"};
  return {};
}

bool is_source_of(const Suite& suite, std::string_view path, const Rules& rules) {
  return role_of(path, rules) == Role::source && family_of(path) == suite.family &&
         is_under(path, suite.root.value_or(""));
}

void require_own_source(const Evidence& evidence, const Suite& suite, const Checkout& checkout,
                        const Rules& rules) {
  const auto is_source = [&](std::string_view path) { return is_source_of(suite, path, rules); };
  const auto example = std::ranges::find_if(checkout.files, is_source);
  if (example == checkout.files.end()) return;
  for (const EvidenceLog& log : evidence.logs) {
    for (uint32_t key = 0; key < log.paths().size(); ++key) {
      const auto path = checkout.file_at(checkout.root / log.paths()[key]);
      if (path && role_of(*path, rules) == Role::source) return;
    }
  }
  throw Failure(
      fmt::format("the tests of {} used no source of the scratch tree, such as {}, so they load an "
                  "installed copy or your own checkout",
                  suite.name, *example),
      "make them load the code from the folder that they run in, as PYTHONPATH=src does");
}

SuiteTruth truth_of(TestResults tests, bool runner_failed) {
  const auto failed = [](const auto& test) { return is_failure(test.second.outcome); };
  return {.is_red = runner_failed || std::ranges::any_of(tests, failed), .tests = std::move(tests)};
}

TestResults results_in(const Evidence& evidence) {
  TestResults tests;
  for (const EvidenceLog& log : evidence.logs) {
    for (const auto& [test, result] : log.results) tests[std::string(log.tests()[test])] = result;
  }
  return tests;
}

}  // namespace

Truth run_everything(const Repository& repository, const Rules& rules, int console) {
  const Checkout checkout = read_checkout(repository);
  std::vector<RunReport> reports(rules.suites.size());
  const std::map<uint32_t, Attempt> attempts =
      work_side_by_side({checkout, rules, console}, choose_suites(rules, ""),
                        [&](uint32_t suite, const Driver& driver, const Job& job) {
                          reports[suite] = driver.run(job, {}, keep_going(driver.runner));
                        });
  Truth truth;
  for (const auto& [suite, attempt] : attempts) {
    // A fault can stop a driver too, as when a package can no longer be listed.
    truth.suites[rules.suites[suite].name] =
        truth_of(std::move(reports[suite].results), attempt.failure || reports[suite].status != 0);
  }
  return truth;
}

Truth record_everything(const Repository& repository, const Rules& rules, int console,
                        const fs::path& map_path) {
  const Checkout checkout = read_checkout(repository);
  // What the tests leave behind is removed before any selection, so the map must not know it.
  const Snapshot snapshot =
      take_snapshot(repository, "HEAD", [](std::string_view) { return true; });
  const std::vector<Evidence> evidence = record_suites(
      {checkout, rules, console}, choose_suites(rules, ""), plan_recording(rules, {}));
  Truth truth;
  for (size_t suite = 0; suite < evidence.size(); ++suite) {
    require_own_source(evidence[suite], rules.suites[suite], checkout, rules);
    truth.suites[rules.suites[suite].name] = truth_of(results_in(evidence[suite]), false);
  }
  build_map({repository, snapshot, rules, map_path, {}, {}}, evidence);
  return truth;
}

}  // namespace testsift::backtest
