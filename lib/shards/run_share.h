// Shards for `run`. A driver can be told to leave tests out, so a file can be divided, and a whole
// suite too, without knowing all the tests that are in it.
#pragma once

#include <vector>

#include "lib/shards/basis.h"
#include "lib/shards/deal.h"
#include "lib/suites/plan.h"

namespace testsift {

// Every test that is known, and every tracked test file. Those of no suite come last.
std::vector<Task> tasks_to_run(const Basis& basis);

// What falls to this shard. The plan may hold more than the basis selects, up to everything.
Plan share_of(Plan plan, const Basis& basis, Shard shard);

}  // namespace testsift
