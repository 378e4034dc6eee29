// Test binaries with coverage, built by the suite's own `go test` so that its flags hold.
#pragma once

#include <map>
#include <set>
#include <string>

#include "lib/record/footprint.h"
#include "lib/runners/go/packages.h"

namespace testsift::go {

struct TestBinary {
  Command command;  // As `go test` would have started it.
  // Its package's files are loaded, and so is one file of each other package, which stands for the
  // rest in the import graph. Embedded files, C, assembly and Go without counters are opened.
  Footprint inputs;
};

struct Build {
  std::map<std::string, TestBinary> binaries;  // By the package's folder.
  // The folders of those that do not build. Any other without a binary has no test on this system.
  std::set<std::string> broken;
};

// Builds the module's packages into `folder`.
Build build_binaries(const Job& job, const GoModules& known, const Module& module,
                     const fs::path& folder);

// The files of the checkout that a profile's file name may mean.
std::vector<std::string> files_named(std::string_view spelling, const Checkout& checkout,
                                     const GoModules& known);

}  // namespace testsift::go
