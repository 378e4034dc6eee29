#include "cmd/run_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/run_summary.h"
#include "cmd/terminal.h"
#include "lib/base/bytes.h"
#include "lib/base/hash.h"
#include "lib/history/store.h"
#include "lib/suites/history_entry.h"

namespace testsift {
namespace {

// Of the suite over all shards.
PastSuite::Extent extent_of(RunKind kind, const std::optional<Part>& selected,
                            const SuiteRun& run) {
  if (run.could_not_run()) return PastSuite::Extent::none;
  if (run.is_cut_short()) return PastSuite::Extent::cut_short;
  if (kind != RunKind::selective) return PastSuite::Extent::whole;
  if (!selected) return PastSuite::Extent::none;
  return selected->only && run.run.missing.empty() ? PastSuite::Extent::part
                                                   : PastSuite::Extent::whole;
}

// Once every test has run, nothing that a damaged history knew of failures is needed any more.
void replace_damaged_history(const fs::path& path, const Run& run) {
  const auto ran_whole = [](const PastSuite& suite) {
    return suite.extent == PastSuite::Extent::whole;
  };
  if (!run.shard.is_whole() || !std::ranges::all_of(run.suites, ran_whole)) return;
  if (const std::optional<fs::path> moved = set_aside_if_damaged(path)) {
    print_note(fmt::format("started a new history, and kept the damaged one as {}",
                           moved->lexically_proximate(fs::current_path()).string()));
  }
}

}  // namespace

RunRecord::RunRecord(const Workspace& workspace, const Rules& rules, const SuiteList& suites,
                     const RunOptions& options, Shard shard)
    : rules_(&rules),
      path_(workspace.history_path()),
      tree_(workspace.repository(), rules, workspace.map_to_read()),
      past_(read_past(path_)),
      run_{.commit = tree_.commit(),
           .content = tree_.content(),
           .variant = current_variant(),
           .shard = shard} {
  if (!options.forwarded.empty()) {
    run_.arguments = fmt::format("{:016x}", hash_bytes(encoded(options.forwarded)));
  }
  // A budget puts it off until the next run without one.
  if (options.budget.empty() && is_backstop_due(run_, past_.history, rules, suites)) {
    run_.kind = RunKind::backstop;
  }
  if (options.shadow) run_.kind = RunKind::shadow;
}

NewRun RunRecord::entry_for(const Plan& selected, const SuiteRuns& runs) const {
  NewRun entry{run_};
  for (uint32_t suite = 0; suite < rules_->suites.size(); ++suite) {
    SuiteResults results{rules_->suites[suite]};
    if (const auto found = runs.find(suite); found != runs.end()) {
      results.selected = selected.parts[suite];
      results.extent = extent_of(kind(), results.selected, found->second);
      results.report = found->second.run.report;
      results.quarantined = found->second.quarantined;
    }
    add_suite(entry, results, past_.failures);
  }
  return entry;
}

void RunRecord::finish(const Verdict& verdict, const Plan& selected, const SuiteRuns& runs) const {
  try {
    NewRun entry = entry_for(selected, runs);
    entry.run.selection = selection_of(verdict);
    if (entry.run.measures_misses()) print_measurement({&entry, 1});
    if (!entry.results.empty() && !tree_.is_unchanged()) entry.run.content.clear();
    if (past_.failures.problem) replace_damaged_history(path_, entry.run);
    append_to_history(path_, {std::move(entry)});
  } catch (const std::exception& error) {
    print_note(fmt::format("warning: this run is not in the history: {}", error.what()));
  }
}

}  // namespace testsift
