#include "lib/runners/ctest/driver.h"

#include <algorithm>

#include "formats/results/junit.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/record/build_tree.h"
#include "lib/runners/ctest/project.h"

namespace testsift {
namespace {

// CTest finds tests only if the outermost CMakeLists.txt enables them.
std::vector<Suite> detect(const Checkout& checkout) {
  std::vector<Suite> suites;
  for (const std::string& folder : checkout.folders_with("CMakeLists.txt")) {
    const std::string text = lower_case(checkout.text_of(join_path(folder, "CMakeLists.txt")));
    const auto holds = [&](const Suite& suite) { return is_under(folder, *suite.root); };
    if (std::ranges::none_of(suites, holds) && contains(text, "cmake_minimum_required") &&
        (contains(text, "enable_testing") || contains(text, "include(ctest)"))) {
      suites.push_back({.root = folder});
    }
  }
  return suites;
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  const ctest::Project project = ctest::build_project(job, build_folder(job, "run"), {});
  RunReport report{.status = project.build_status};
  if (report.status != 0) return report;

  Arguments numbers;
  std::multimap<std::string, std::string> ids;  // By name, which CTest lets tests share.
  for (const ctest::Test& test : list_tests(job, project, part)) {
    numbers.push_back(std::to_string(test.number));
    ids.emplace(name_in(test.id), test.id);
    // The group is no test of its own, but must answer for having been asked for.
    if (part.only && part.only->contains(test.group())) {
      report.results[test.group()] = {Outcome::skipped};
    }
  }
  for (const Arguments& batch : in_batches(numbers)) {
    if (report.status != 0 && part.fails_fast) break;
    const fs::path junit = job.scratch / (batch.front() + ".xml");
    Command command = ctest_command(project, batch, junit);
    command.arguments = command.arguments + part.to_fail_fast("--stop-on-failure") + forwarded;
    report.status |= job.launch(command);
    if (!fs::exists(junit)) continue;
    for (const JunitCase& test : read_junit(junit)) {
      const auto [first, last] = ids.equal_range(test.name);
      for (auto id = first; id != last; ++id) report.results[id->second].add(test.result);
    }
  }
  return report;
}

std::string_view unit_of(std::string_view id) {
  return name_in(id) == ctest::every_test ? container_of(id) : id;
}

}  // namespace

extern const Driver ctest_driver = {.runner = "ctest",
                                    .detect = detect,
                                    .record = ctest::record,
                                    .run = run,
                                    .unit_of = unit_of,
                                    .takes_test_files = false,
                                    .every_test = ctest::every_test};

}  // namespace testsift
