// What `rank`, `run --budget` and `train` show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/rank/ranking.h"
#include "lib/rank/training.h"

namespace testsift {

// The count and time of each tier, and the recall.
std::vector<std::string> lines_for(const rank::Split& split, const rank::Ranking& ranking,
                                   const Verdict& verdict);

std::string text_of(const rank::Ranking& ranking, const std::optional<rank::Split>& split,
                    const Verdict& verdict);
std::string json_of(const rank::Ranking& ranking, const std::optional<rank::Split>& split,
                    const Verdict& verdict);

std::string text_of(const rank::Training& training);
std::string json_of(const rank::Training& training);

}  // namespace testsift
