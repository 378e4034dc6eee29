#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/output/wording.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"
#include "lib/changes/select_tests.h"
#include "lib/suites/checked_run.h"
#include "lib/suites/discover.h"
#include "lib/suites/plan.h"
#include "lib/suites/side_by_side.h"

namespace testsift {
namespace {

struct SuiteSummary {
  std::string name;
  size_t known_tests = 0;
  bool was_narrowed = false;
  std::optional<Attempt> attempt;  // Nothing if it was not started.
  CheckedRun run;

  [[nodiscard]] bool has_failed() const { return run.report.status != 0; }
  [[nodiscard]] bool could_not_run() const { return attempt && attempt->failure; }
};

std::string text_of(const SuiteSummary& suite) {
  if (!suite.attempt) {
    return fmt::format("skipped  not started, skipped {}", counted(suite.known_tests, "test"));
  }
  if (const std::optional<Failure>& failure = suite.attempt->failure) {
    return fmt::format("ERROR    {}; {}", failure->what(), failure->cure());
  }
  const size_t ran = std::ranges::count_if(suite.run.report.results, [](const auto& test) {
    return test.second.outcome != Outcome::skipped;
  });
  const size_t total = std::max(ran, suite.known_tests);
  std::string extent = fmt::format("ran the whole suite, {}", counted(ran, "test"));
  if (!suite.run.missing.empty()) {
    extent += fmt::format(", as {} did not run", suite.run.missing.front());
  } else if (suite.was_narrowed) {
    extent = fmt::format("ran {} of {}, skipped {}", ran, counted(total, "test"), total - ran);
  }
  return fmt::format("{}   {}, {}", suite.has_failed() ? "FAILED" : "passed", extent,
                     duration_text(suite.attempt->microseconds));
}

void print_summary(const std::vector<SuiteSummary>& suites) {
  size_t width = 0;
  for (const SuiteSummary& suite : suites) width = std::max(width, suite.name.size());
  std::vector<std::string> lines = {"summary"};
  for (const SuiteSummary& suite : suites) {
    lines.push_back(fmt::format("  {:<{}}  {}", suite.name, width, text_of(suite)));
  }
  print_note(lines);
}

}  // namespace

int run_command(const Workspace& workspace, const RunOptions& options) {
  const Checkout checkout = read_checkout(workspace.repository());
  const Rules rules = with_suites(workspace.rules(), checkout);
  const SuiteList suites = choose_suites(rules, options.suite);

  SelectRequest request{.map_path = workspace.map_to_read(),
                        .since = options.since,
                        .suite = options.suite,
                        .base_is_optional = !options.files.empty()};
  for (const std::string& file : options.files) {
    request.files.push_back(workspace.path_in_repository(file));
  }
  const Verdict verdict = select_tests(workspace.repository(), rules, request);
  const Plan plan = plan_for(verdict, rules);
  print_note(reasons_in_brief(verdict));

  std::vector<CheckedRun> runs(rules.suites.size());
  const std::map<uint32_t, Attempt> attempts = work_side_by_side(
      {checkout, rules, STDOUT_FILENO, options.jobs}, plan.to_start(suites),
      [&](uint32_t suite, const Driver& driver, const Job& job) {
        runs[suite] = run_and_check(driver, job, *plan.parts[suite], options.forwarded);
      });

  std::vector<SuiteSummary> summaries;
  for (const uint32_t suite : suites) {
    const bool was_started = attempts.contains(suite);
    summaries.push_back({.name = rules.suites[suite].name,
                         .known_tests = verdict.suites[suite].test_count,
                         .was_narrowed = was_started && plan.parts[suite]->only,
                         .attempt = was_started ? std::optional(attempts.at(suite)) : std::nullopt,
                         .run = std::move(runs[suite])});
  }
  print_summary(summaries);
  if (std::ranges::any_of(summaries, &SuiteSummary::has_failed)) return exit_tests_failed;
  if (!plan.orphans.empty()) {
    throw Failure(fmt::format("no suite is known to run {} of the selection, such as {}",
                              counted(plan.orphans.size(), "test"), plan.orphans.front()),
                  "add its suite to .testsift.json, or list the file under \"ignore\"");
  }
  return std::ranges::any_of(summaries, &SuiteSummary::could_not_run) ? exit_could_not_run
                                                                      : exit_done;
}

}  // namespace testsift
