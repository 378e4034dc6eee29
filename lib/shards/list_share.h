// Shards for `select`. A list cannot say "this file but for these tests", so a file that is
// selected whole goes to one shard.
#pragma once

#include "lib/model/shard.h"
#include "lib/record/driver.h"
#include "lib/shards/basis.h"

namespace testsift {

// Leaves in a subset's verdict what falls to this shard. If the list is for a runner, whatever its
// arguments may widen to stays together.
void keep_share(Verdict& verdict, const Basis& basis, Shard shard, const Driver* runner);

}  // namespace testsift
