#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cmd/commands.h"
#include "cmd/run_ranking.h"
#include "cmd/run_record.h"
#include "cmd/run_summary.h"
#include "cmd/sharding.h"
#include "cmd/terminal.h"
#include "formats/output/wording.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"
#include "lib/changes/select_tests.h"
#include "lib/shards/run_share.h"
#include "lib/suites/discover.h"
#include "lib/suites/lost_tests.h"

namespace testsift {
namespace {

void announce(const Verdict& verdict, RunKind kind, const Rules& rules) {
  print_note(reasons_in_brief(verdict));
  const auto lost = std::ranges::find_if(verdict.picks, could_be_anywhere);
  if (lost != verdict.picks.end()) {
    print_note(
        fmt::format("warning: \"{}\" names no file or suite, so every suite runs whole; "
                    "`build --suite` ties such tests to theirs",
                    lost->id));
  }
  if (kind == RunKind::shadow) print_note("shadow mode: every test runs anyway");
  if (kind == RunKind::backstop) {
    print_note(fmt::format("every test runs anyway, as \"full_suite_every\" is {}",
                           rules.full_suite_every));
  }
}

// Every suite runs whole for a test that could be anywhere, which is all that can be done for it.
std::vector<std::string> tests_left_to_others(const Verdict& verdict, const Plan& selected) {
  std::vector<std::string> lost;
  for (const Pick& pick : verdict.picks) {
    if (could_be_anywhere(pick)) lost.push_back(pick.id);
  }
  std::vector<std::string> left;
  std::ranges::set_difference(selected.orphans, lost, std::back_inserter(left));
  return left;
}

int exit_code_for(const SuiteRuns& runs, const std::vector<std::string>& orphans) {
  const auto any = [&](const auto& holds_for) {
    return std::ranges::any_of(runs, holds_for, &SuiteRuns::value_type::second);
  };
  if (any(&SuiteRun::has_failed)) return exit_tests_failed;
  if (!orphans.empty()) {
    throw Failure(fmt::format("no suite is known to run {} of the selection, such as {}",
                              counted(orphans.size(), "test"), orphans.front()),
                  "add its suite to .testsift.json, or list the file under \"ignore\"");
  }
  return any(&SuiteRun::could_not_run) ? exit_could_not_run : exit_done;
}

}  // namespace

int run_command(const Workspace& workspace, const RunOptions& options) {
  const Checkout checkout = read_checkout(workspace.repository());
  const Rules rules = with_suites(workspace.rules(), checkout);
  const SuiteList suites = choose_suites(rules, options.suite);
  RunRanking ranking(workspace, rules, options);

  SelectRequest request{.map_path = workspace.map_to_read(),
                        .since = options.since,
                        .suite = options.suite,
                        .base_is_optional = !options.files.empty()};
  for (const std::string& file : options.files) {
    request.files.push_back(workspace.path_in_repository(file));
  }
  const std::optional<Basis> basis = basis_for_shard(workspace, rules, request, options.sharding);
  const Shard shard = basis ? options.sharding.shard : Shard{};
  const RunRecord record(workspace, rules, suites, options, shard);
  request.past = record.past().failures;
  const Verdict verdict = select_tests(workspace.repository(), rules, request);
  const Plan selected = plan_for(verdict, rules);
  announce(verdict, record.kind(), rules);

  // From here on, `plan` is what is started, and `selected` what it is measured against.
  Plan plan = record.kind() == RunKind::selective ? selected : plan_for_everything(rules);
  if (basis) plan = share_of(std::move(plan), *basis, shard);
  ranking.arrange(plan, verdict, record);
  const SuiteRuns runs = run_suites({checkout, rules, STDOUT_FILENO, options.jobs}, suites, plan,
                                    options.forwarded, Quarantine(rules, record.past().history));

  print_summary(runs, verdict, shard);
  if (!options.forwarded.empty()) warn_if_nothing_ran(runs);
  ranking.finish(runs, record);
  record.finish(verdict, selected, runs);
  return exit_code_for(runs, tests_left_to_others(verdict, selected));
}

}  // namespace testsift
