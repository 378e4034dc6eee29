#pragma once

#include <string>
#include <vector>

namespace testsift {

// The revisions that `--since` may stand for, best first, and what to do if none exists.
struct BaseCandidates {
  std::vector<std::string> revisions;
  std::string cause;
  std::string cure;
};

// `since` is empty if the user gave none.
BaseCandidates base_candidates(const std::string& since);

}  // namespace testsift
