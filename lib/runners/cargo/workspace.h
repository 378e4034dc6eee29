// A Cargo workspace after its tests were built, and how to run them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lib/record/driver.h"

namespace testsift::cargo {

// One crate that was compiled from the repository.
struct Artifact {
  std::string package;    // The folder of its Cargo.toml, in the repository.
  std::string root;       // Its root source file.
  std::string kind;       // As nextest has it: lib, proc-macro, bin, test, ...; or custom-build.
  std::string binary_id;  // nextest's name for it, if it holds tests of this suite.
  bool has_doctests = false;
  bool is_executable = false;
  Arguments features;
  fs::path file;
  fs::path script_output;  // For a build script, what it printed.
};

struct Member {
  struct Dependency {
    std::string package;
    std::string kind;  // Empty, dev or build.
  };
  std::string name;
  std::vector<Dependency> dependencies;  // On packages in the repository.
};

struct Workspace {
  Command nextest;  // With all that it takes to use this build.
  fs::path root;
  int build_status = 0;
  std::map<std::string, Member> members;  // By folder.
  std::vector<Artifact> artifacts;
};

// The suite's `cargo nextest run`.
Command nextest_command(const Job& job);

Workspace build_workspace(const Job& job, const Command& nextest);

// Runs the tests of `part`, and returns nextest's status.
int run_nextest(const Job& job, const Workspace& workspace, const Part& part,
                const Arguments& arguments, std::map<std::string, TestResult>& results);

// The libraries whose doctests are in the part, by id.
std::map<std::string, const Artifact*> doctests_in(const Job& job, const Workspace& workspace,
                                                   const Part& part);
Command doctest_command(const Workspace& workspace, const Artifact& library);

}  // namespace testsift::cargo
