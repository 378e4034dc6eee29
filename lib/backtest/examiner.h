// Conducts one trial: asks for the truth, makes the selection, and holds one against the other.
#pragma once

#include <string>

#include "lib/backtest/lab.h"
#include "lib/backtest/score.h"

namespace testsift::backtest {

struct Examiner {
  ScratchTree& scratch;
  Lab& lab;
  const Rules& rules;

  // Completes a trial that has its kind, title, base, map_commit and any commit. Throws NoVerdict.
  void examine(Trial& trial, const std::string& patch) const;
};

}  // namespace testsift::backtest
