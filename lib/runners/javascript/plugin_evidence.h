#pragma once

#include "lib/model/evidence.h"
#include "lib/record/checkout.h"

namespace testsift {

// Draws the conclusions that need the journals of every process:
//
//  - Every test depends on what was used outside the tests: the config, a global set-up, and what
//    a compiler read, unless that is a module, whose users are known.
//  - A test is unmeasured if it left no trace, as under a custom runner, or if it loaded a build
//    product that no source map ties to its sources.
void complete_plugin_evidence(const Checkout& checkout, EvidenceLog& log);

}  // namespace testsift
