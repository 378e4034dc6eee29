#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/output/ranking.h"
#include "formats/output/wording.h"
#include "formats/output/writer.h"
#include "lib/base/failure.h"
#include "lib/changes/select_tests.h"
#include "lib/history/past.h"

namespace testsift {
namespace {

// The lines of `select`, and so nothing if every test must run.
void print_ids(Verdict& verdict, const rank::Ranking& ranking) {
  verdict.picks = picks_in_order(verdict, ranking);
  const Written written = write_plain(verdict, {});
  if (written.widening) {
    verdict.runs_everything = true;
    verdict.reasons.insert(verdict.reasons.begin(), *written.widening);
  }
  print_result(written.text);
}

}  // namespace

int rank_command(const Workspace& workspace, const RankOptions& options) {
  const Repository& repository = workspace.repository();
  const rank::RankRequest ranking_request{workspace.map_to_read(), options.change.head,
                                          rank::take_endpoints_from_environment(),
                                          rank::Shelf(repository.root())};
  const std::optional<rank::Budget> budget = rank::parse_budget(options.budget);
  if (budget && options.format == "plain") {
    throw Failure("a list of ids cannot show which tests a budget defers",
                  "use --format human or json, or `testsift run --budget`");
  }
  const Past past = read_past(workspace.history_path());
  SelectRequest request{.map_path = workspace.map_to_read(),
                        .since = options.change.since,
                        .head = options.change.head,
                        .suite = options.suite,
                        .base_is_optional = !options.files.empty(),
                        .past = past.failures};
  for (const std::string& file : options.files) {
    request.files.push_back(workspace.path_in_repository(file));
  }
  Verdict verdict = select_tests(repository, workspace.rules(), request);

  const rank::Ranking ranking =
      rank_tests(verdict, repository, workspace.rules(), past.history, ranking_request);
  for (const std::string& warning : ranking.warnings) print_note(warning);
  std::optional<rank::Split> split;
  if (budget) split = split_by(*budget, ranking, ranking_request.shelf);

  if (options.format == "json") {
    print_result(json_of(ranking, split, verdict));
  } else if (options.format == "human" || budget) {
    print_result(text_of(ranking, split, verdict));
  } else {
    print_ids(verdict, ranking);
  }
  print_note(reasons_in_brief(verdict));
  return verdict.runs_everything ? exit_run_everything : exit_done;
}

}  // namespace testsift
