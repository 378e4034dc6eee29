#include "lib/runners/maven/surefire.h"

#include <algorithm>
#include <set>

#include "formats/results/junit.h"
#include "lib/base/paths.h"
#include "lib/record/build_tree.h"

namespace testsift::maven {
namespace {

// Exclusions add to the POM's own rules, which -Dtest would replace.
std::string exclusions_for(const Job& job, const Sources& sources, const Part& part) {
  std::set<std::string> wanted;  // Simple names, since a pattern fits at any depth.
  std::set<std::string> unwanted;
  for (const std::string& file : job.checkout.files) {
    const bool in_suite = std::ranges::binary_search(job.test_files, file);
    if (in_suite && part.holds(file)) {
      wanted.emplace(name_of(sources.class_of(file)));
    } else if (in_suite || (file.ends_with(".java") && job.excludes(file))) {
      unwanted.insert(sources.class_of(file));
    }
  }
  std::string patterns;
  for (const std::string& name : unwanted) {
    if (!wanted.contains(std::string(name_of(name)))) patterns += name + ".java\n";
  }
  return patterns;
}

void add_report(const fs::path& report, std::string_view module, const Sources& sources,
                std::map<std::string, TestResult>& results) {
  constexpr std::string_view prefix = "TEST-";
  const std::string stem = report.stem();
  if (!stem.starts_with(prefix)) return;
  const std::vector<JunitCase> cases = read_junit(report);
  // A reportNameSuffix follows a hyphen, which no class name holds.
  const std::string name =
      stem.substr(prefix.size(), stem.find('-', prefix.size()) - prefix.size());
  for (const std::string& file : sources.may_define(with_slashes(name))) {
    if (!is_under(file, module) || is_under(file, join_path(module, "src/main"))) continue;
    TestResult& result = results[file];
    result.outcome = std::max(result.outcome, Outcome::passed);
    for (const JunitCase& test : cases) result.add(test.result);
  }
}

}  // namespace

Command surefire_command(const Job& job, const Sources& sources, const Part& part) {
  Arguments words = job.runner({"mvn"}, "apt install maven") + Arguments{"--batch-mode", "test"};
  if (const std::string patterns = exclusions_for(job, sources, part); !patterns.empty()) {
    // Any exclusion turns off the default one, of nested classes.
    words.push_back("-Dsurefire.excludesFile=" +
                    job.put("excludes", patterns + "**/*$*\n").string());
  }
  return {words};
}

SurefireRun run_surefire(const Job& job, const Sources& sources, const Command& command) {
  const FreshReports fresh(job);
  SurefireRun run{.status = job.launch(command)};
  for (const std::string& module : job.checkout.folders_with("pom.xml")) {
    if (!is_under(module, job.root())) continue;
    for (const fs::path& report :
         fresh.in(job.checkout.root / module / "target/surefire-reports")) {
      add_report(report, module, sources, run.results);
    }
  }
  return run;
}

}  // namespace testsift::maven
