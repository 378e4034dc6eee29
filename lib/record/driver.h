// What a runner must offer so that `init`, `record` and `run` can use it. A driver sits in
// lib/runners/<runner>/ and has one line in lib/runners/drivers.cpp.
//
// Ids are those of the map, and relative to the repository whatever the suite's root is: `FILE`,
// `FILE::NAME`, `./PACKAGE`, `./PACKAGE::NAME`, or free text where tests are not tied to files.
// `record` and `run` spell a test the same way.
//
// A driver neither prints nor selects, and leaves nothing in the working tree that a plain run of
// the tests would not. Suites run side by side, so it keeps no state of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/model/evidence.h"
#include "lib/model/rules.h"
#include "lib/record/checkout.h"
#include "lib/record/job.h"
#include "lib/record/part.h"
#include "lib/record/test_results.h"

namespace testsift {

struct RunReport {
  int status = 0;  // Not 0 if a test failed, or if the runner did.
  // What the runner itself says that it ran, and never an echo of the request: the caller runs
  // the whole suite if an id that it asked for is missing. `FILE::NAME` answers for `FILE`.
  TestResults results;
};

inline std::string_view as_it_is(std::string_view id) {
  return id;
}

// What `run` can put in the order of a Part.
enum class Moves : uint8_t {
  nothing,
  independent_tests,  // Or files or packages, each of which starts afresh.
  dependent_tests,    // They share a process, so one may lean on another.
};

struct Driver {
  std::string_view runner;  // As the config and the runner table spell it.

  // The suites that manifests and file names reveal. It starts no process. It fills in `root`, and
  // `command` or `tests` where the usual ones are wrong; the caller adds `name` and `runner`.
  std::vector<Suite> (*detect)(const Checkout& checkout);

  // Runs the tests of `part` and says what each one touched. It fills in `logs`, `traced_opens`
  // and `isolated`, and the caller the rest; paths are absolute or relative to the repository.
  // Every test gets a result. A failing test is a result, and so is a test file that cannot be
  // loaded. If tests may be missing from the evidence, it throws Failure.
  Evidence (*record)(const Job& job, const Part& part);

  // Runs the tests of `part`, and gives `forwarded` to the runner. It may run more than it was
  // asked to. An id that no longer exists is left out of the report.
  RunReport (*run)(const Job& job, const Part& part, const Arguments& forwarded);

  // Where a test may be one case of a function, the function's id, which a Part can name in its
  // place and so take in cases that are new.
  std::string_view (*function_of)(std::string_view id) = as_it_is;

  // The smallest id that stands for this test, and that `run` can take or leave on its own.
  std::string_view (*unit_of)(std::string_view id) = container_of;
  // Whether a Part can name each of the job's test files, or in Go its package.
  bool takes_test_files = true;
  // The name that stands for all tests of a container, where the container's own id does not.
  std::string_view every_test = {};

  Moves moves = Moves::nothing;
};

}  // namespace testsift
