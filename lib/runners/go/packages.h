// A Go suite as the go command sees it: modules, and in them packages with tests.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/coverage/go_profile.h"
#include "lib/record/job.h"
#include "lib/record/part.h"

namespace testsift::go {

using Names = std::set<std::string, std::less<>>;

struct Package {
  std::string folder;  // In the repository.
  std::string import_path;
  Names declared;  // The tests that its files seem to declare, whatever their build constraints.
  Names excluded;  // Those of them that the suite leaves out.

  [[nodiscard]] std::string id() const;
  [[nodiscard]] std::string id(std::string_view test) const;

  [[nodiscard]] Names tests_among(const Part::Ids& ids) const;
  [[nodiscard]] Names tests_named_in(const Part& part) const;
  // Whether the part may hold any of its tests.
  [[nodiscard]] bool is_in(const Part& part) const;
};

// Packages that one go command can build together.
struct Module {
  std::string
      folder;  // Where that command runs: the module's root, or the suite's if it is deeper.
  std::vector<Package> packages;

  [[nodiscard]] std::string argument_for(const Package& package) const;
  [[nodiscard]] Arguments arguments() const;  // For all of its packages.
};

GoModules modules_in(const Checkout& checkout);

// The folder of the module in which `go test ./...` would find this file, if there is one.
std::optional<std::string> module_of(const GoModules& modules, std::string_view file);

// The files directly in a folder whose names end so.
std::vector<std::string> files_in(const Checkout& checkout, std::string_view folder,
                                  std::string_view ending);

// The packages of the job's test files.
std::vector<Module> modules_of(const Job& job);

// The module's other packages, which `go test` only compiles and vets.
std::vector<Package> packages_without_tests(const Job& job, const Module& module);

// The suite's `go test` with these arguments, to run in the module.
Command go_test(const Job& job, const Module& module, const Arguments& arguments);

// Removes and returns the packages that build constraints leave without a file. `./...` passes
// over those, but to name one is an error.
std::vector<Package> remove_constrained(const Job& job, Module& module, const Arguments& flags);

// The pattern for -run or -skip that fits exactly these top-level tests.
std::string pattern_for(const Names& tests);

}  // namespace testsift::go
