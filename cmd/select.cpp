#include <fmt/ranges.h>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/output/wording.h"
#include "formats/output/writer.h"
#include "lib/base/failure.h"
#include "lib/changes/select_tests.h"
#include "lib/history/past.h"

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

  Verdict verdict = select_tests(workspace.repository(), workspace.rules(), request);
  if (options.strict) refuse_unexplained_source(verdict);

  const Written written =
      writer.write(verdict, {workspace.repository().current_folder(), wants_colour()});
  if (written.widening) {
    verdict.runs_everything = true;
    verdict.reasons.insert(verdict.reasons.begin(), *written.widening);
  }
  print_result(written.text);
  if (!writer.explains_itself) print_note(reasons_in_brief(verdict));
  if (!written.note.empty()) print_note(written.note);
  return verdict.runs_everything ? exit_run_everything : exit_done;
}

}  // namespace testsift
