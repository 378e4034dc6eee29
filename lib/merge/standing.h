#pragma once

#include <span>
#include <vector>

#include "lib/merge/source_index.h"
#include "lib/merge/test_table.h"

namespace testsift {

struct StandingInput {
  const Snapshot& snapshot;
  const SourceIndex& source;
  const TestTable& table;
  const Rules& rules;
  std::span<const NodeId> process_starters;     // Of the families that imported coverage covers.
  std::span<const TestId> tests_with_children;  // Sorted.
  std::span<const NodeId> dotted_test_files;
};

// The tests that the evidence cannot vouch for.
std::vector<Standing> find_standing(const StandingInput& input);

}  // namespace testsift
