#include <fmt/format.h>

#include "cmd/commands.h"
#include "cmd/terminal.h"
#include "formats/coverage/map.h"
#include "formats/coverage/reader.h"
#include "lib/base/failure.h"
#include "lib/merge/build_map.h"
#include "lib/merge/shards.h"
#include "lib/store/map_writer.h"
#include "lib/suites/discover.h"

namespace testsift {
namespace {

// A folder here, or the checkout's place on the machine that measured.
fs::path resolve_root(const Workspace& workspace, const fs::path& typed) {
  if (typed.empty()) return typed;
  for (const fs::path& candidate : {typed, workspace.repository().root() / typed}) {
    if (fs::is_directory(candidate)) return fs::canonical(candidate);
  }
  if (typed.is_absolute()) return typed;
  throw Failure(fmt::format("--root {} is not a folder", typed.string()),
                "name the folder that the report's paths start from");
}

std::vector<Evidence> read_sources(const Workspace& workspace, const std::string& suite,
                                   std::span<const CoverageSource> sources,
                                   const Snapshot& snapshot, const ProgressListener& listener) {
  std::vector<Evidence> evidence;
  for (const CoverageSource& source : sources) {
    std::ranges::move(source.reader->read({source.path, snapshot, listener}),
                      std::back_inserter(evidence));
  }
  join_shards(evidence);
  if (suite.empty()) return evidence;
  for (Evidence& source : evidence) source.suite = suite;
  std::ranges::move(evidence_of_other_suites(workspace.map_to_write(), suite, snapshot),
                    std::back_inserter(evidence));
  return evidence;
}

MergeSummary read_and_merge(const Workspace& workspace, const BuildOptions& options,
                            std::span<const CoverageSource> sources, const Snapshot& snapshot) {
  const ProgressBar bar;
  std::vector<Evidence> evidence;
  Rules rules = workspace.rules();
  const auto gather = [&] {
    evidence = read_sources(workspace, options.suite, sources, snapshot, bar.listener());
    // Recordings name the suites that `record` found, and the map must know what each one owns.
    if (std::ranges::count(evidence, Origin::recorded, &Evidence::origin) != 0) {
      rules = with_suites(rules, read_checkout(workspace.repository()));
    }
    return std::span<const Evidence>(evidence);
  };
  return build_map({workspace.repository(), snapshot, rules, workspace.map_to_write(),
                    resolve_root(workspace, options.root), bar.listener()},
                   gather);
}

}  // namespace

int build_command(const Workspace& workspace, const BuildOptions& options) {
  if (!options.suite.empty() && !workspace.rules().suites.empty()) {
    require_suite(workspace.rules(), options.suite);
  }
  std::vector<CoverageSource> sources;
  sources.reserve(options.sources.size());
  for (const std::string& source : options.sources) sources.push_back(parse_source(source));

  const Snapshot snapshot = workspace.snapshot(options.commit);
  const LockedFile turn = take_turn_with_map(workspace.map_to_write());
  workspace.report_new_map(snapshot, read_and_merge(workspace, options, sources, snapshot));
  return exit_done;
}

}  // namespace testsift
