// From a checkout and a map file to a verdict: the one place where git, the store and the
// decision meet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/git/repository.h"
#include "lib/model/columns.h"
#include "lib/model/rules.h"
#include "lib/select/still_failing.h"
#include "lib/select/verdict.h"

namespace testsift {

struct SelectRequest {
  fs::path map_path;
  std::string since;               // Empty for the usual base.
  std::string head;                // Empty for the working tree.
  std::vector<std::string> files;  // From the repository's root. They replace the branch's change.
  std::string suite;               // Empty for all.
  bool with_routes = false;
  bool keeps_drift = false;        // Even if the branch changes only ignored files.
  bool base_is_optional = false;   // With no usual base, compare with the head itself.
  bool ignores_untracked = false;  // For dividing work among jobs, and never for skipping a test.
  PastFailures past;
};

// Any trouble with the map is a verdict to run everything. Trouble with git throws Failure.
Verdict select_tests(const Repository& repository, Rules rules, const SelectRequest& request);

// Why the map cannot be opened or read, as a reason to run everything.
Reason reason_for(const UnusableMap& error, const fs::path& map_path);

}  // namespace testsift
