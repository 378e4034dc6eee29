// The two costly things that a backtest does to a tree. Both run every suite, in this process.
#pragma once

#include "lib/backtest/truth.h"
#include "lib/git/repository.h"
#include "lib/model/rules.h"

namespace testsift::backtest {

// Runs the tests unmeasured, and past any failure.
Truth run_everything(const Repository& repository, const Rules& rules, int console);

// Records them, and writes the map. Throws Failure, also if a suite's tests used none of this
// tree's source, as they then cannot see a change to it.
Truth record_everything(const Repository& repository, const Rules& rules, int console,
                        const fs::path& map_path);

}  // namespace testsift::backtest
