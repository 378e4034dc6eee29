// What `explain` and `stats` print, as text and as JSON.
#pragma once

#include <string>

#include "lib/inspect/explanation.h"
#include "lib/inspect/stats.h"
#include "lib/model/rules.h"

namespace testsift {

std::string as_text(const Rules& rules);
std::string as_text(const FileExplanation& file);
std::string as_text(const TestExplanation& test);
std::string as_text(const MapStats& stats);

std::string as_json(const Rules& rules);
std::string as_json(const FileExplanation& file);
std::string as_json(const TestExplanation& test);
std::string as_json(const MapStats& stats);

}  // namespace testsift
