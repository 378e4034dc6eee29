#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/model/evidence.h"

namespace testsift {

struct ContextMeaning {
  std::string test;  // Empty for work outside any test.
  Touch touch = Touch::ran;
};

// Reads the context names of one coverage.py data file, which only make sense together:
//
//   tests/a.py::test_b|setup     pytest-cov: a node id and a phase
//   a.test_b                     dynamic_context = test_function, or a name of the user's own
//   ci|tests/a.py::test_b|run    either, after a static context
//   ci                           that static context alone: outside any test
std::vector<ContextMeaning> interpret_contexts(std::span<const std::string> names);

}  // namespace testsift
