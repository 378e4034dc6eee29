#include "cmd/sharding.h"

#include <fmt/format.h>

#include "cmd/terminal.h"
#include "lib/base/failure.h"
#include "lib/history/durations.h"
#include "lib/history/store.h"

namespace testsift {

Durations chosen_durations(const ShardOptions& options) {
  if (options.durations.empty()) return {};
  if (!fs::exists(options.durations)) {
    throw Failure(fmt::format("--durations: there is no file {}", options.durations),
                  "give every job the same copy of a run history");
  }
  return typical_durations(read_history(options.durations));
}

std::optional<Basis> basis_for_shard(const Workspace& workspace, const Rules& rules,
                                     const SelectRequest& request, const ShardOptions& options) {
  if (options.shard.is_whole()) return std::nullopt;
  std::error_code absent;
  if (options.key.empty() && fs::equivalent(options.durations, workspace.history_path(), absent)) {
    throw Failure(
        "--durations names the history that runs add to, so jobs would divide differently",
        "name a copy of it, and give every job the same one");
  }
  Basis basis = read_basis(workspace.repository(), rules, request, chosen_durations(options));
  if (options.key.empty() || options.key == basis.key) {
    print_note(fmt::format("shard {}@{}", options.shard.text(), basis.key));
    return basis;
  }
  print_note(fmt::format(
      "this job takes every shard's tests, as its key is {} and not {}; give all jobs the same "
      "commit, base and map",
      basis.key, options.key));
  return std::nullopt;
}

}  // namespace testsift
