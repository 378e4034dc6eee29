// A CMake project after its build, as CMake's file API and CTest describe it.
//
// A test is `TARGET::NAME`, where TARGET is the executable that it starts, or `ctest` if it starts
// none of the project's.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lib/record/footprint.h"
#include "lib/record/job.h"
#include "lib/record/part.h"

namespace testsift::ctest {

inline constexpr std::string_view every_test = "(all)";

struct Target {
  std::string name;
  bool is_library = false;
  fs::path artifact;                      // Empty if it makes no program or library.
  fs::path folder;                        // Its objects, dependency files and make rules.
  std::vector<std::string> dependencies;  // Keys of Project::targets.
};

struct Test {
  std::string id;
  size_t number = 0;  // Its place in CTest's list, from 1.
  const Target* target = nullptr;
  bool has_arguments = false;

  // The id that stands for all tests of its target.
  [[nodiscard]] std::string group() const {
    return std::string(container_of(id)).append("::").append(every_test);
  }
};

struct Project {
  fs::path build;
  int build_status = 0;
  std::map<std::string, Target> targets;
  std::set<std::string> configure_inputs;  // Files of the checkout that CMake itself read.
  std::string gcc_version;                 // The major one. Empty for another compiler.
};

// Configures with the suite's command and `options`, and builds everything.
Project build_project(const Job& job, const fs::path& build, const Arguments& options);

// What went into a target and those that it depends on. Sources and headers are loaded. What a
// build step read is opened, and so are the sources of the tools that such steps may run.
Footprint inputs_of(const Target& target, const Project& project, const Checkout& checkout);

// The tests of the part, without those that the suite excludes.
std::vector<Test> list_tests(const Job& job, const Project& project, const Part& part);

// Runs these tests, and the fixtures that they need, with a JUnit report.
Command ctest_command(const Project& project, const Arguments& numbers, const fs::path& report);

}  // namespace testsift::ctest
