#include "lib/runners/javascript/launch.h"

#include <fmt/format.h>

#include <cstdlib>

#include "lib/base/failure.h"
#include "lib/base/log_text.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

constexpr int command_not_found = 127;

}  // namespace

std::vector<Step> suite_steps(const Job& job, std::string_view usual) {
  if (!job.suite.command.empty()) return split_steps(job.suite.command);
  const Scripts scripts = read_package(job.checkout, job.root()).scripts;
  std::vector<Step> steps = test_steps(scripts, job.suite.runner);
  if (steps.empty()) return split_steps(usual);
  if (const std::vector<Step> later = later_steps(scripts); !later.empty()) {
    job.show(fmt::format(
        "testsift: warning: the test script goes on with `{}`, which is not run. If that is a "
        "test, give it a suite of its own; setting this suite's \"command\" ends the warning.\n",
        inert_line(join_steps(later))));
  }
  return steps;
}

std::map<std::string, std::string> script_environment(const Job& job) {
  std::string search_path;
  for (fs::path folder = job.folder(); folder.has_relative_path(); folder = folder.parent_path()) {
    search_path += (folder / "node_modules/.bin:").native();
  }
  if (const char* inherited = std::getenv("PATH")) search_path += inherited;
  const Package package = read_package(job.checkout, job.root());
  return {{"PATH", search_path},
          {"npm_package_name", package.name},
          {"npm_package_version", package.version}};
}

void check_program_was_found(const Job& job, int status) {
  if (status != command_not_found) return;
  const std::string& runner = job.suite.runner;
  const bool is_runtime = runner == "deno" || runner == "bun";
  throw Failure(
      fmt::format("the command that starts {} names a program that is not installed", runner),
      is_runtime
          ? fmt::format("install it: npm install --global {}", runner)
          : fmt::format("install the packages: npm install, in {}", path_from("", job.root())));
}

}  // namespace testsift
