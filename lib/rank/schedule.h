// Lays a ranking over the plan of a run.
#pragma once

#include <string>
#include <vector>

#include "lib/rank/ranking.h"
#include "lib/suites/plan.h"

namespace testsift::rank {

// Gives each part its order, and the plan its order of suites. Returns notes for the user.
//
// Tests in one process may lean on each other. So, unless the user insists, such a suite moves its
// files only if its recording passed backwards too. It moves single tests only to fail fast, and
// then unless the recording showed that one depends on the order.
std::vector<std::string> put_in_order(Plan& plan, const Ranking& ranking, const Rules& rules,
                                      bool insists);

// Takes the deferred tests out. It names what is left out, so a test that nobody knew of still
// runs.
void defer(Plan& plan, const Ranking& ranking, const Split& split);

}  // namespace testsift::rank
