#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/coverage/map.h"
#include "lib/base/text.h"
#include "lib/merge/build_map.h"
#include "lib/store/map_writer.h"
#include "lib/suites/discover.h"
#include "lib/suites/recording.h"

namespace testsift {
namespace {

// What will make later selections wider than they could be.
void print_weaknesses(const Evidence& evidence) {
  size_t failed = 0;
  size_t unmeasured = 0;
  for (const EvidenceLog& log : evidence.logs) {
    for (const auto& [test, result] : log.results) {
      failed += result.outcome >= Outcome::cut_short ? 1 : 0;
      unmeasured += result.unmeasured_children ? 1 : 0;
    }
  }
  const auto note = [&](size_t count, std::string_view fate) {
    if (count == 0) return;
    print_note(fmt::format("{}: {} {}, and will join every selection", evidence.suite,
                           counted(count, "test"), fate));
  };
  note(failed, "failed or stopped short");
  note(unmeasured, "started processes that were not measured");
  if (!evidence.traced_opens) {
    print_note(fmt::format("{}: not all opened files could be traced", evidence.suite));
  }
}

}  // namespace

int record_command(const Workspace& workspace, const RecordOptions& options) {
  const Repository& repository = workspace.repository();
  const Checkout checkout = read_checkout(repository);
  const Rules rules = with_suites(workspace.rules(), checkout);
  const SuiteList suites = choose_suites(rules, options.suite);
  const fs::path map_path = workspace.map_to_write();
  const Snapshot before = workspace.snapshot("HEAD");

  RecordingPlan recording = options.update ? plan_update(repository, rules, before, map_path)
                                           : plan_recording(rules, options.part);
  for (const Reason& reason : recording.reasons) {
    print_note(fmt::format("cannot update in part: {}{}{}", reason.path,
                           reason.path.empty() ? "" : ": ", reason.message()));
  }
  std::vector<Evidence> evidence =
      record_suites({checkout, rules, STDERR_FILENO, options.jobs}, suites, std::move(recording));

  // Every suite is recorded. Only now is the old map replaced.
  std::ranges::for_each(evidence, print_weaknesses);
  const Snapshot after = workspace.snapshot("HEAD");
  mark_edits_during_recording(evidence, before, after);
  const LockedFile turn = take_turn_with_map(map_path);
  if (!options.suite.empty() && options.part.is_whole()) {
    std::ranges::move(evidence_of_other_suites(map_path, options.suite, after),
                      std::back_inserter(evidence));
  }
  const MergeSummary summary =
      build_map({repository, after, rules, map_path, {}, ProgressBar().listener()}, evidence);
  workspace.report_new_map(after, summary);
  return exit_done;
}

}  // namespace testsift
