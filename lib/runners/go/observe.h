// One run of a test binary, and all that can be learnt from it.
#pragma once

#include "lib/runners/go/binaries.h"

namespace testsift::go {

struct Observation {
  Finished finished;
  bool wrote_profile = false;
  Footprint footprint;
  bool built_programs = false;
  bool unmeasured_children = false;
};

struct Observer {
  const Job& job;
  const GoModules& known;
  const TestBinary& binary;

  // `cover_children` adds -cover to the GOFLAGS of the go commands that the test runs.
  [[nodiscard]] Observation observe(const Arguments& flags, bool cover_children = true) const;
};

}  // namespace testsift::go
