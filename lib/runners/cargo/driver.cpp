#include "lib/runners/cargo/driver.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/stopwatch.h"
#include "lib/base/text.h"
#include "lib/runners/cargo/workspace.h"

namespace testsift {
namespace {

// One suite for each workspace, and for each package outside any.
std::vector<Suite> detect(const Checkout& checkout) {
  std::vector<std::string> workspaces;
  std::vector<Suite> suites;
  for (const std::string& folder : checkout.folders_with("Cargo.toml")) {
    const std::string manifest = checkout.text_of(join_path(folder, "Cargo.toml"));
    if (contains(manifest, "cargo-fuzz = true")) continue;  // Its programs never end.
    const bool is_workspace = contains(manifest, "[workspace");
    const auto holds = [&](const std::string& workspace) { return is_under(folder, workspace); };
    if (is_workspace || std::ranges::none_of(workspaces, holds)) suites.push_back({.root = folder});
    if (is_workspace) workspaces.push_back(folder);
  }
  return suites;
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  const cargo::Workspace workspace = cargo::build_workspace(job, cargo::nextest_command(job));
  RunReport report{.status = workspace.build_status};
  if (report.status != 0) return report;

  report.status = cargo::run_nextest(job, workspace, part,
                                     part.to_fail_fast("--fail-fast") + forwarded, report.results);
  for (const auto& [id, library] : cargo::doctests_in(job, workspace, part)) {
    if (report.status != 0 && part.fails_fast) break;
    const Stopwatch watch;
    const int status = job.launch(cargo::doctest_command(workspace, *library));
    report.results[id] = {status == 0 ? Outcome::passed : Outcome::failed, watch.microseconds()};
    report.status |= status;
  }
  // A binary that was asked for by its id, and built, may well hold no test.
  for (const cargo::Artifact& binary : workspace.artifacts) {
    const auto next = report.results.lower_bound(binary.root + "::");
    const bool ran = next != report.results.end() && container_of(next->first) == binary.root;
    if (!ran && !binary.binary_id.empty() && part.only && part.holds(binary.root)) {
      report.results[binary.root] = {Outcome::passed};
    }
  }
  return report;
}

}  // namespace

extern const Driver cargo_driver = {.runner = "cargo",
                                    .detect = detect,
                                    .record = cargo::record,
                                    .run = run,
                                    .unit_of = as_it_is,
                                    .takes_test_files = false};

}  // namespace testsift
