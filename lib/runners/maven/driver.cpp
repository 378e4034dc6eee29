#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/maven/surefire.h"

namespace testsift {
namespace {

// One suite for each outermost POM with tests below it.
std::vector<Suite> detect(const Checkout& checkout) {
  std::vector<Suite> suites;
  for (const std::string& folder : checkout.folders_with("pom.xml")) {
    const auto holds = [&](const Suite& suite) { return is_under(folder, *suite.root); };
    const auto is_test = [&](const std::string& file) {
      return is_under(file, folder) && contains("/" + file, "/src/test/") &&
             file.ends_with(".java");
    };
    if (std::ranges::any_of(suites, holds) || std::ranges::none_of(checkout.files, is_test))
      continue;
    suites.push_back({.root = folder});
    if (checkout.has(join_path(folder, "mvnw"))) suites.back().command = "./mvnw";
  }
  return suites;
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  const maven::Sources sources(job.checkout);
  Command command = maven::surefire_command(job, sources, part);
  command.arguments =
      command.arguments + part.to_fail_fast("-Dsurefire.skipAfterFailureCount=1") + forwarded;
  const maven::SurefireRun finished = maven::run_surefire(job, sources, command);
  RunReport report{.status = finished.status, .results = finished.results};
  // Only other files were excluded, so one without a report is abstract or left out by the POM.
  if (finished.status == 0) {
    for (const std::string& file : part.filter(job.test_files)) {
      report.results.try_emplace(file, Outcome::skipped);
    }
  }
  return report;
}

}  // namespace

extern const Driver maven_driver = {"maven", detect, maven::record, run};

}  // namespace testsift
