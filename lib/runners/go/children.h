// End-to-end tests build a program with the go command and start it. This tells, from a trace,
// which of the files that were read are that program's source, and whether its work was counted.
#pragma once

#include <set>
#include <string>

#include "formats/coverage/go_profile.h"
#include "lib/record/checkout.h"
#include "lib/record/strace.h"

namespace testsift::go {

struct Children {
  std::set<std::string> compiled;  // The repository's .go files that the toolchain read.
  FileUses files;                  // All else that the test and its children used.
  bool all_counted = true;         // Each program made from the repository left its counters.
  bool unmeasured = false;         // One did not, and `compiled` does not account for it.
};

// `counted` holds the processes that wrote coverage counters.
Children judge_children(const Trace& trace, const std::set<long>& counted, const Checkout& checkout,
                        const GoModules& known);

}  // namespace testsift::go
