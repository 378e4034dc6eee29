#include "lib/report/report.h"

#include <fmt/format.h>

#include <ctime>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/report/data.h"
#include "formats/report/page.h"
#include "lib/base/failure.h"
#include "lib/base/locked_file.h"
#include "lib/base/own_folder.h"
#include "lib/changes/select_tests.h"
#include "lib/history/store.h"

namespace testsift {
namespace {

// Unless the user named a change, nothing where there is none to judge: the last run then serves.
std::optional<Verdict> verdict_to_show(const Workspace& workspace, const ChangeOptions& change) {
  const bool is_named = !change.since.empty() || !change.head.empty();
  try {
    Verdict verdict = select_tests(workspace.repository(), workspace.rules(),
                                   {.map_path = workspace.map_to_read(),
                                    .since = change.since,
                                    .head = change.head,
                                    .base_is_optional = !is_named});
    const bool has_own_change = !std::ranges::all_of(verdict.changes, &ChangeVerdict::is_drift);
    if (is_named || has_own_change) return verdict;
  } catch (const Failure& failure) {
    if (is_named) throw;
    print_note(fmt::format("the page leaves out the checkout's change: {}; {}", failure.what(),
                           failure.cure()));
  }
  return std::nullopt;
}

}  // namespace

int report_command(const Workspace& workspace, const ReportOptions& options) {
  std::string data;
  workspace.with_map([&](const ImpactMap& map) {
    std::optional<Verdict> verdict = verdict_to_show(workspace, options.change);
    const History history = read_history(workspace.history_path());
    const ProgressBar progress;
    ReportContent report = gather_report(map, workspace.rules(), history, progress.listener());
    report.verdict = std::move(verdict);
    data = page_data(report, {.project = workspace.repository().root().filename(),
                              .version = TESTSIFT_VERSION,
                              .written_at = static_cast<uint64_t>(std::time(nullptr))});
  });
  fs::path output = workspace.repository().root() / ".testsift/report.html";
  if (options.output.empty()) {
    ignore_own_folder(output);
    replace_file(output, report_page(data));
  } else {
    output = fs::absolute(options.output);  // It may be a pipe or a device.
    write_file(output, report_page(data));
  }
  print_note("wrote " + output.lexically_proximate(fs::current_path()).string());
  return exit_done;
}

}  // namespace testsift
