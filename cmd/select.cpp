#include <fmt/ranges.h>

#include "cmd/commands.h"
#include "cmd/sharding.h"
#include "cmd/terminal.h"
#include "formats/output/matrix.h"
#include "formats/output/wording.h"
#include "formats/output/writer.h"
#include "lib/base/failure.h"
#include "lib/changes/select_tests.h"
#include "lib/history/past.h"
#include "lib/runners/drivers.h"
#include "lib/shards/list_share.h"
#include "lib/shards/matrix.h"
#include "lib/shards/run_share.h"
#include "lib/suites/discover.h"

namespace testsift {
namespace {

void refuse_unexplained_source(const Verdict& verdict) {
  std::vector<std::string_view> paths;
  for (const Reason& reason : verdict.reasons) {
    if (reason.code == Code::unexplained_source || reason.code == Code::new_source)
      paths.push_back(reason.path);
  }
  if (paths.empty()) return;
  throw Failure(fmt::format("--strict: no test is tied to the source {}", fmt::join(paths, ", ")),
                std::string(info_of(Code::unexplained_source).cure));
}

void print_matrix(const Workspace& workspace, const SelectRequest& request,
                  const SelectOptions& options) {
  const MatrixOptions& matrix = options.matrix;
  const std::optional<uint64_t> job_time = to_microseconds(matrix.seconds);
  if (!job_time) throw Failure("--matrix is not a number", "give it the seconds for each job");
  // `run` finds the suites if the config lists none, and may then select otherwise.
  Rules rules = workspace.rules();
  if (rules.suites.empty()) rules.suites = find_suites(read_checkout(workspace.repository()));
  const Verdict verdict = select_tests(workspace.repository(), rules, request);
  const Basis basis =
      read_basis(workspace.repository(), rules, request, chosen_durations(options.sharding));
  const bool runs_all =
      matrix.shadow || (verdict.runs_everything && !basis.verdict.runs_everything);
  const Loads jobs = size_matrix(tasks_to_run(basis), runs_all, {*job_time, matrix.most_jobs});
  print_result(write_matrix(jobs, basis.key));
  print_note(reasons_in_brief(verdict));
}

void narrow_to_shard(const Workspace& workspace, const SelectRequest& request,
                     const SelectOptions& options, Verdict& verdict) {
  const std::optional<Basis> basis =
      basis_for_shard(workspace, workspace.rules(), request, options.sharding);
  if (!basis) return;
  const Runner* runner = find_runner(options.format);
  keep_share(verdict, *basis, options.sharding.shard,
             runner != nullptr ? find_driver(runner->name()) : nullptr);
}

}  // namespace

int select_command(const Workspace& workspace, const SelectOptions& options) {
  const Writer& writer = find_writer(options.format);
  SelectRequest request{.map_path = workspace.map_to_read(),
                        .since = options.change.since,
                        .head = options.change.head,
                        .suite = options.suite,
                        .with_routes = writer.needs_routes,
                        .base_is_optional = !options.files.empty(),
                        .past = read_past_failures(workspace.history_path())};
  for (const std::string& file : options.files)
    request.files.push_back(workspace.path_in_repository(file));

  if (options.matrix.seconds != 0) {
    print_matrix(workspace, request, options);
    return exit_done;
  }
  Verdict verdict = select_tests(workspace.repository(), workspace.rules(), request);
  if (options.strict) refuse_unexplained_source(verdict);
  if (!verdict.runs_everything) narrow_to_shard(workspace, request, options, verdict);

  const Written written =
      writer.write(verdict, {workspace.repository().current_folder(), wants_colour()});
  if (written.widening) {
    verdict.runs_everything = true;
    verdict.reasons.insert(verdict.reasons.begin(), *written.widening);
  }
  print_result(written.text);
  if (!writer.explains_itself) print_note(reasons_in_brief(verdict));
  if (!written.note.empty()) print_note(written.note);
  if (verdict.runs_everything && !options.sharding.shard.is_whole()) {
    print_note("a list cannot divide a whole suite, and `testsift run --shard` can");
  }
  return verdict.runs_everything ? exit_run_everything : exit_done;
}

}  // namespace testsift
