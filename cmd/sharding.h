// What `select --shard` and `run --shard` have in common.
#pragma once

#include <optional>

#include "cmd/commands.h"
#include "lib/shards/basis.h"

namespace testsift {

// Those of `--durations`, if it is given.
Durations chosen_durations(const ShardOptions& options);

// The basis to divide by. Nothing if the job must do all the work: there is one shard, or its key
// shows that the other jobs divide differently, in which case it says so.
std::optional<Basis> basis_for_shard(const Workspace& workspace, const Rules& rules,
                                     const SelectRequest& request, const ShardOptions& options);

}  // namespace testsift
