// Coverage credits cached work to the first test that asks for it:
//
//              forwards         backwards
//   test_a     runs rates()     cache hit
//   test_b     cache hit        cache hit
//   test_c     cache hit        runs rates()
//
// test_b depends on rates() and never runs it. But a and c each ran it in one order only, and
// that difference is the sign that its result is shared.
#pragma once

#include "lib/model/evidence.h"

namespace testsift {

// Adds to `forwards` what its tests did in `backwards`, and marks whatever some test did in one
// order only: lines as varied, and anything else as work outside tests. Outcomes and durations stay
// those of the usual order, and each result notes whether the other order agreed.
void add_order_check(EvidenceLog& forwards, const EvidenceLog& backwards);

// Lines that ran outside tests lead to their users through imports. Nothing leads from a data
// file, a folder or a computed import, so this credits those to every test.
void credit_outside_reads(EvidenceLog& log);

}  // namespace testsift
