#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/results/junit.h"
#include "lib/base/text.h"
#include "lib/record/build_tree.h"
#include "lib/runners/cargo/filterset.h"
#include "lib/runners/cargo/workspace.h"

namespace testsift::cargo {
namespace {

// Past this, naming the tests to run is the safer way: that list can be cut into batches.
constexpr size_t longest_filter = 10'000;

// The ids that a binary's tests may have, where it takes more than the binary to choose them.
std::vector<std::string> candidates_in(const Job& job, const Artifact& binary, const Part& part) {
  if (part.only && !part.only->contains(binary.root)) {
    std::vector<std::string> ids(part.only->begin(), part.only->end());
    std::erase_if(ids, [&](const std::string& id) {
      return container_of(id) != binary.root || name_in(id) == doctests;
    });
    return ids;
  }
  std::vector<std::string> ids;
  const std::string list = job.output_of({.arguments = {binary.file, "--list", "--format", "terse"},
                                          .folder = job.checkout.root / binary.package,
                                          .environment = {{"LLVM_PROFILE_FILE", "/dev/null"}}},
                                         "list the tests of " + binary.root);
  for (const std::string_view line : split_lines(list)) {
    ids.push_back(fmt::format("{}::{}", binary.root, line.substr(0, line.rfind(": "))));
  }
  return ids;
}

// What follows a filter for the whole binary, to leave out other shards' tests.
std::string exceptions_in(const Artifact& binary, const Part& part) {
  std::string filter;
  for (const std::string& id : part.except) {
    if (container_of(id) == binary.root) filter += " - " + equals("test", name_in(id));
  }
  return filter;
}

Arguments filters_for(const Job& job, const Workspace& workspace, const Part& part) {
  Arguments filters;
  for (const Artifact& binary : workspace.artifacts) {
    if (binary.binary_id.empty() || part.except.contains(binary.root)) continue;
    const std::string whole = "--filterset=" + equals("binary_id", binary.binary_id);
    const std::string exceptions = exceptions_in(binary, part);
    if ((!part.only || part.only->contains(binary.root)) && job.suite.exclude.empty() &&
        exceptions.size() < longest_filter) {
      filters.push_back(whole + exceptions);
      continue;
    }
    for (const std::string& id : candidates_in(job, binary, part)) {
      if (job.excludes(id) || part.except.contains(id)) continue;
      filters.push_back(whole + " & " + equals("test", name_in(id)));
    }
  }
  return filters;
}

}  // namespace

int run_nextest(const Job& job, const Workspace& workspace, const Part& part,
                const Arguments& arguments, std::map<std::string, TestResult>& results) {
  std::map<std::string, std::string> roots;
  for (const Artifact& artifact : workspace.artifacts) roots[artifact.binary_id] = artifact.root;

  // The project's own settings outrank these, so the report may be under either store.
  const fs::path config =
      job.put("nextest.toml", "[profile.default.junit]\npath = 'testsift.xml'\n");
  Arguments partition;
  if (!part.shard.is_whole()) partition.push_back("--partition=hash:" + part.shard.text());
  int status = 0;
  for (const Arguments& filters : in_batches(filters_for(job, workspace, part))) {
    if (status != 0 && part.fails_fast) break;
    Command command = workspace.nextest;
    command.arguments =
        command.arguments + filters +
        Arguments{"--tool-config-file=testsift:" + config.string(), "--no-tests=pass"} + partition +
        arguments;
    const FreshReports fresh(job);
    status |= job.launch(command);
    for (const fs::path& store : {job.scratch / "store", workspace.root / "target/nextest"}) {
      for (const fs::path& report : fresh.in(store)) {
        for (const JunitCase& test : read_junit(report)) {
          const auto root = roots.find(test.class_name);
          if (root != roots.end()) results[root->second + "::" + test.name] = test.result;
        }
      }
    }
  }
  return status;
}

}  // namespace testsift::cargo
