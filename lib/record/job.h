#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/base/process.h"
#include "lib/model/rules.h"
#include "lib/record/checkout.h"

namespace testsift {

using Arguments = std::vector<std::string>;

// One suite's surroundings, for one call of its driver. Threads may share it.
struct Job {
  const Checkout& checkout;
  const Suite& suite;
  // The files under the suite's root that fit its `tests`, or else the runner's own patterns,
  // without those that fit `exclude` or belong to a suite further down.
  std::vector<std::string> test_files;
  std::vector<std::string> inner_roots;  // Of the same runner's suites further down.
  fs::path scratch;  // Empty at first, outside the repository, and removed afterwards.
  int console = -1;  // Takes what the user should see: the terminal, or this suite's transcript.

  [[nodiscard]] std::string root() const { return suite.root.value_or(""); }
  [[nodiscard]] fs::path folder() const;  // The suite's root, absolute.

  [[nodiscard]] Job in(fs::path other_scratch) const;  // For a further call of the driver.
  // For the same suite with more under `exclude`.
  [[nodiscard]] Job for_suite(const Suite& narrowed) const;

  // Whether the suite's `exclude` fits the id or its file. Drivers leave such tests out.
  [[nodiscard]] bool excludes(std::string_view id) const;

  // The words that start the runner, for more to be appended: the suite's `command` through a
  // shell if it has one, and otherwise `usual`, whose program is then required.
  [[nodiscard]] Arguments runner(Arguments usual, std::string_view install) const;

  // These start a child in the suite's folder, unless the command names another, and wait for it.
  // After Ctrl-C they stop it, with all that it started, and throw Failure.
  [[nodiscard]] int launch(Command command) const;      // Its output goes to the console.
  [[nodiscard]] Finished query(Command command) const;  // Its output comes back.
  // The standard output of a command that must succeed. `purpose` completes "cannot ...".
  [[nodiscard]] std::string output_of(Command command, std::string_view purpose) const;

  void show(std::string_view text) const;

  // Writes a file in the scratch folder, with any folders that its name needs.
  [[nodiscard]] fs::path put(std::string_view name, std::string_view text) const;
  [[nodiscard]] fs::path make_folder(std::string_view name) const;
};

// On PATH, or at that path if it has a slash.
bool is_installed(std::string_view program);

// Throws a Failure whose cure is the command `install`, if the program is not installed.
void require_program(std::string_view program, std::string_view install);

// Splits a list into runs that fit on any command line, and in one argument when joined.
std::vector<Arguments> in_batches(const Arguments& words, size_t byte_limit = 60'000);

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace testsift
