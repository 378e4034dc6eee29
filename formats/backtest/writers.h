#pragma once

#include <string>

#include "lib/backtest/summary.h"

namespace testsift::backtest {

std::string write_text(const Findings& findings, const Summary& summary);
std::string write_json(const Findings& findings, const Summary& summary);

}  // namespace testsift::backtest
