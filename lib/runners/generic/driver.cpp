// Any runner that can list its tests and run one. Each test gets a process, and strace tells which
// files it used. Tests run one at a time, since nothing says that they can share a folder.

#include "lib/record/driver.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/log_text.h"
#include "lib/base/paths.h"
#include "lib/base/stopwatch.h"
#include "lib/base/text.h"
#include "lib/record/strace.h"
#include "lib/record/traced_test.h"
#include "lib/runners/arguments.h"

namespace testsift {
namespace {

constexpr int skipped_status = 77;  // As Automake and Meson have it.

// A test's id in the map, and the name that its command takes.
using Names = std::map<std::string, std::string>;

std::vector<Suite> detect(const Checkout&) {
  return {};
}

void require_commands(const Suite& suite) {
  if (!suite.command.empty() && !(suite.list.empty() && suite.tests.empty())) return;
  throw Failure("the generic runner needs a \"command\", and a \"list\" or \"tests\"",
                R"(write them as "list": "ls t/*.t", "command": "prove")");
}

Names list_tests(const Job& job, const Part& part) {
  require_commands(job.suite);
  Names names;
  if (job.suite.list.empty()) {
    for (const std::string& file : job.test_files) {
      names[file] = as_argument(path_from(job.root(), file));
    }
  } else {
    const std::string listing = job.output_of({{"sh", "-c", job.suite.list}}, "list the tests");
    for (const std::string_view name : split_lines(listing)) {
      if (trim(name).empty()) continue;
      const std::string file = join_path(job.root(), container_of(name));
      const std::string_view rest = name.substr(container_of(name).size());
      names[job.checkout.has(file) ? file + std::string(rest) : std::string(name)] = name;
    }
  }
  std::erase_if(
      names, [&](const auto& test) { return job.excludes(test.first) || !part.holds(test.first); });
  return names;
}

TestResult run_test(const Job& job, const std::string& id, const Arguments& words) {
  const Stopwatch watch;
  const int status = job.launch({words});
  const uint64_t elapsed = watch.microseconds();
  const Outcome outcome = status == 0                ? Outcome::passed
                          : status == skipped_status ? Outcome::skipped
                                                     : Outcome::failed;
  if (outcome == Outcome::failed)
    job.show(fmt::format("FAILED {} (exit {})\n", inert_line(id), status));
  return {.outcome = outcome, .microseconds = elapsed};
}

// An edit to a file that holds tests selects its new ones too. Tests with free names may come from
// any file that the list command reads, so those files count as read outside tests.
void trace_listing(const Job& job, EvidenceLog& log) {
  const TraceLog trace;
  std::ignore = job.output_of({strace_prefix(trace.path()) + Arguments{"sh", "-c", job.suite.list}},
                              "list the tests");
  FileUses uses = trace.read(job.folder()).all_files();
  uses.checked.clear();
  add_file_uses(uses, job.checkout.root, EvidenceLog::outside_tests, log);
}

Evidence record(const Job& job, const Part& part) {
  const Names names = list_tests(job, part);
  Evidence evidence = start_traced_evidence();
  const auto names_a_file = [&](const auto& test) {
    return job.checkout.has(container_of(test.first));
  };
  if (!std::ranges::all_of(names, names_a_file)) trace_listing(job, evidence.logs.front());
  for (const auto& [id, name] : names) {
    const TraceLog trace;
    const Arguments words = strace_prefix(trace.path()) + job.runner({}, "") + Arguments{name};
    add_traced_test(job, id, run_test(job, id, words), trace, evidence);
  }
  return evidence;
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  RunReport report;
  const Names names = list_tests(job, part);
  std::vector<std::string> ids;
  for (const auto& [id, name] : names) ids.push_back(id);
  for (const std::string& id : part.sorted(std::move(ids))) {
    report.results[id] =
        run_test(job, id, job.runner({}, "") + forwarded + Arguments{names.at(id)});
    if (report.results[id].outcome == Outcome::failed) report.status = 1;
    if (report.status != 0 && part.fails_fast) break;
  }
  return report;
}

}  // namespace

extern const Driver generic_driver = {.runner = "generic",
                                      .detect = detect,
                                      .record = record,
                                      .run = run,
                                      .unit_of = as_it_is,
                                      .moves = Moves::independent_tests};

}  // namespace testsift
