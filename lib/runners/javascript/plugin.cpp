#include "lib/runners/javascript/plugin.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/record/journal.h"
#include "lib/runners/javascript/launch.h"
#include "lib/runners/javascript/plugin_evidence.h"
#include "lib/runners/javascript/plugin_files.h"

namespace testsift {
namespace {

struct Session {
  int status = 0;
  bool listed = false;    // The runner got as far as finding its tests.
  bool isolated = false;  // No two test files shared their modules.
  EvidenceLog log;
};

// Only the runner knows which files are tests. Naming those that must not run, instead of those
// that must, means that a name which is spelt differently there runs more and never less.
std::string unwanted_files(const Job& job, const Part& part) {
  std::string names;
  for (const std::string& file : job.checkout.files) {
    const bool is_inner = std::ranges::any_of(
        job.inner_roots, [&](const std::string& root) { return is_under(file, root); });
    if (is_inner || job.excludes(file) || !part.holds(file)) names += file + '\0';
  }
  return names;
}

void unpack_plugin(const NodeRunner& runner, const Job& job) {
  for (const PluginFile& file : shared_plugin_files()) {
    write_file(job.make_folder("javascript") / file.name, file.text);
  }
  for (const PluginFile& file : runner.files) {
    write_file(job.make_folder(job.suite.runner) / file.name, file.text);
  }
  fs::permissions(job.put("bin/node", node_stand_in()), fs::perms::owner_all);
}

std::map<std::string, std::string> plugin_environment(const Job& job) {
  // Node names a script by its real path, and the plug-in must know its own name.
  const fs::path home = fs::canonical(job.scratch);
  const std::string preload =
      "--require " + nlohmann::json((home / "javascript/preload.cjs").native()).dump();
  const char* options = std::getenv("NODE_OPTIONS");
  auto environment = script_environment(job);
  environment["PATH"].insert(0, (home / "bin:").native());
  environment["TESTSIFT_PRELOAD"] = preload;
  environment["NODE_OPTIONS"] = fmt::format("{} {}", preload, options != nullptr ? options : "");
  return environment;
}

// In `jest -c unit.js && jest -c api.js`, a failed unit test must not keep the rest out of the map.
std::string script_for(const NodeRunner& runner, const Job& job, bool recording) {
  if (!job.suite.command.empty()) return job.suite.command;
  std::vector<Step> steps = suite_steps(job, runner.usual_command);
  for (Step& step : std::span(steps).first(steps.size() - 1)) {
    if (recording && !runner_of(step).empty()) step = Step{"{"} + step + Step{"|| true; }"};
  }
  return join_steps(steps);
}

Session launch(const NodeRunner& runner, const Job& job, const Part& part, bool recording,
               const Arguments& forwarded) {
  require_program("node", "apt install nodejs");
  const std::string unwanted = unwanted_files(job, part);
  const nlohmann::json plan = {{"runner", job.suite.runner},   {"root", job.checkout.root.native()},
                               {"recording", recording},       {"narrowed", !unwanted.empty()},
                               {"failsFast", part.fails_fast}, {"forwarded", forwarded}};
  unpack_plugin(runner, job);
  write_file(job.scratch / "plan.json", plan.dump());
  write_file(job.scratch / "unwanted", unwanted);
  write_file(job.scratch / "order", fmt::to_string(fmt::join(part.order, std::string(1, '\0'))));
  const fs::path journals = job.make_folder("journal");

  const std::string script = script_for(runner, job, recording);
  const int status =
      job.launch({.arguments = {"sh", "-c", script}, .environment = plugin_environment(job)});
  const bool listed = fs::exists(job.scratch / "listed");
  if (!listed) check_program_was_found(job, status);
  return {.status = status,
          .listed = listed,
          .isolated = !fs::exists(job.scratch / "not-isolated"),
          .log = read_journals(journals)};
}

// Selection could never name such a test.
void reject_ignored_tests(const Job& job, const EvidenceLog& log) {
  for (const auto& [test, result] : log.results) {
    const std::string& file = log.tests()[test];
    if (job.checkout.has(file)) continue;
    throw Failure(
        fmt::format("{} ran the test file {}, which is not in git", job.suite.runner, file),
        "if it is compiled, have the compiler write source maps; if it is a stray "
        "copy, remove it or make the runner ignore it");
  }
}

}  // namespace

Evidence record_tests(const NodeRunner& runner, const Job& job, const Part& part) {
  Session session = launch(runner, job, part, /*recording=*/true, {});
  if (!session.listed) {
    throw Failure(
        fmt::format("the command exited with {} before {} had looked for tests", session.status,
                    job.suite.runner),
        "fix the error that it printed, or set the suite's \"command\" in .testsift.json");
  }
  reject_ignored_tests(job, session.log);
  complete_plugin_evidence(job.checkout, session.log);
  Evidence evidence{.isolated = session.isolated};
  evidence.traced_opens = std::ranges::none_of(
      session.log.results, [](const auto& test) { return test.second.unmeasured_children; });
  evidence.logs.push_back(std::move(session.log));
  return evidence;
}

RunReport run_tests(const NodeRunner& runner, const Job& job, const Part& part,
                    const Arguments& forwarded) {
  const Session session = launch(runner, job, part, /*recording=*/false, forwarded);
  RunReport report{.status = session.status, .results = results_of(session.log)};
  if (!session.listed || !part.only) return report;
  // The runner's own list lacks these, such as helpers in `test/`, so a whole run would too.
  for (const std::string& id : *part.only) {
    if (job.checkout.has(id)) report.results.try_emplace(id, Outcome::skipped);
  }
  return report;
}

}  // namespace testsift
