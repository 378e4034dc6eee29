// Turns the profiles that instrumented Rust programs write into lines.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/lines.h"
#include "lib/record/job.h"

namespace testsift::cargo {

struct Toolchain {
  std::string host;  // The target triple.
  std::string llvm_profdata;
  std::string llvm_cov;
};

// Throws Failure unless there are LLVM tools of the compiler's own version.
Toolchain find_toolchain(const Job& job);

struct FileCoverage {
  LineSet counted;
  LineSet ran;
};

// By file in the repository. `profiles` are raw, and were written by `programs`.
std::map<std::string, FileCoverage> read_profiles(const Job& job, const Toolchain& toolchain,
                                                  const Arguments& profiles,
                                                  const Arguments& programs);

// The lines of the functions whose use counters cannot rule out: a `const fn` may run in the
// compiler, and a function that a macro rewrote may have no counter. The file's own test module is
// passed over, since most binaries do not hold it.
LineSet uncounted_functions(std::string_view source, const LineSet& counted);

}  // namespace testsift::cargo
