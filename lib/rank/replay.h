// Makes lessons of a backtest's trials. It runs no test: the backtest has kept what failed.
#pragma once

#include <functional>
#include <string>

#include "lib/rank/ranking.h"

namespace testsift::rank {

// Returns how many it made. `warn` hears each trouble once. It changes this process's environment,
// and no other thread may be running. Throws Failure.
size_t learn_from_backtest(const fs::path& state, const Repository& repository, Rules rules,
                           RankRequest request,
                           const std::function<void(const std::string&)>& warn);

}  // namespace testsift::rank
