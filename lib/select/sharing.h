// Coverage credits work to the test that did it, not to later tests that use the result:
//
//   @cache
//   def rates(): return load()     test_a runs both functions; test_b gets the cached answer
//
// An edit to load() can break test_b, which never ran it. So a function is shared if it ran
// outside tests, shows a sign of sharing, or ran in the same test as sharing code that can call it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/select/reach.h"

namespace testsift {

struct SharingFindings {
  std::optional<std::string> cause;  // Set if the file's whole reach must run.
  std::vector<NodeId> keepers;       // Other files that may keep the work. Their reach must run.
};

// `runners` are the tests that ran the edited functions.
SharingFindings find_sharing(const ImpactMap& map, const ReachFinder& finder, NodeId file,
                             std::span<const Function> edited, std::span<const TestId> runners);

}  // namespace testsift
