#include "lib/runners/javascript/traced.h"

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/stopwatch.h"
#include "lib/record/strace.h"
#include "lib/record/traced_test.h"
#include "lib/runners/javascript/launch.h"

namespace testsift {
namespace {

// The suite's command, taken apart so that it can be given files of our choosing.
class Invocation {
 public:
  Invocation(const TracedRunner& runner, const Job& job)
      : runner_(runner),
        job_(job),
        builds_(suite_steps(job, runner.usual_command)),
        environment_(script_environment(job)),
        report_(job.scratch / "report.xml") {
    if (builds_.empty()) builds_ = split_steps(runner.usual_command);
    const Step step = builds_.back();
    builds_.pop_back();
    auto word = std::ranges::find(step, "test");
    if (word != step.end()) ++word;
    start_.assign(step.begin(), word);
    while (word != step.end()) {
      const bool has_value = runner.flags_with_value.matches(*word) && word + 1 != step.end();
      const auto next = word + (has_value ? 2 : 1);
      if (!word->starts_with('-')) {
        add_place(*word);
      } else if (!runner.dropped_flags.matches(*word)) {
        start_.insert(start_.end(), word, next);
      }
      word = next;
    }
  }

  [[nodiscard]] std::vector<std::string> test_files(const Part& part) const {
    std::vector<std::string> files = part.filter(job_.test_files);
    std::erase_if(files, [&](const std::string& file) { return !looks_at(file); });
    return files;
  }

  [[nodiscard]] bool looks_at(std::string_view file) const {
    return places_.empty() || places_.matches(path_from(job_.root(), file));
  }

  // The status of the steps before the runner's.
  [[nodiscard]] int build() const {
    if (builds_.empty()) return 0;
    return job_.launch(
        {.arguments = {"sh", "-c", join_steps(builds_)}, .environment = environment_});
  }

  [[nodiscard]] int launch(const Arguments& prefix, const Arguments& flags,
                           const std::vector<std::string>& files) const {
    fs::remove(report_);
    Arguments words = prefix + Arguments{"sh", "-c", join_steps({start_}) + " \"$@\"", "sh"} +
                      runner_.report_flags;
    words.back() += report_.native();
    // Without `./`, Bun reads a path as a substring.
    for (const std::string& file : files) words.push_back("./" + path_from(job_.root(), file));
    const int status = job_.launch({.arguments = words + flags, .environment = environment_});
    check_program_was_found(job_, status);
    return status;
  }

  // The result of each file of the last launch. A file that cannot load may leave no report.
  [[nodiscard]] TestResults results() const {
    TestResults files;
    if (try_read_file(report_).value_or("").empty()) return files;
    for (const JunitCase& test : read_junit(report_)) {
      files[join_path(job_.root(), test.*runner_.file_of)].add(test.result);
    }
    return files;
  }

 private:
  // A folder, a glob or a substring. Reading it as all three errs towards more tests.
  void add_place(std::string word) {
    std::erase_if(word, [](char letter) { return letter == '"' || letter == '\''; });
    places_.add("*" + join_path("", word.substr(0, word.find_first_of("*?[{$"))) + "*");
  }

  const TracedRunner& runner_;
  const Job& job_;
  std::vector<Step> builds_;
  std::map<std::string, std::string> environment_;
  fs::path report_;
  Step start_;
  Patterns places_;  // Where the command looks for tests. Empty for everywhere.
};

TestResult trace_file(const Invocation& invocation, const std::string& file,
                      const TraceLog& trace) {
  const Stopwatch watch;
  const int status = invocation.launch(strace_prefix(trace.path()), {}, {file});
  const uint64_t elapsed = watch.microseconds();
  // Tests that a helper defines are reported under the helper's name.
  Outcome worst = status == 0 ? Outcome::passed : Outcome::failed;
  for (const auto& [name, result] : invocation.results()) worst = std::max(worst, result.outcome);
  return {.outcome = worst, .microseconds = elapsed};
}

}  // namespace

Evidence record_tests(const TracedRunner& runner, const Job& job, const Part& part) {
  Evidence evidence = start_traced_evidence();
  const Invocation invocation(runner, job);
  if (invocation.build() != 0) {
    throw Failure(
        "a step before the tests failed",
        "fix the error that it printed, or set the suite's \"command\" in .testsift.json");
  }
  for (const std::string& file : invocation.test_files(part)) {
    const TraceLog trace;
    const TestResult result = trace_file(invocation, file, trace);
    add_traced_test(job, file, result, trace, evidence);
  }
  return evidence;
}

RunReport run_tests(const TracedRunner& runner, const Job& job, const Part& part,
                    const Arguments& forwarded) {
  const Invocation invocation(runner, job);
  RunReport report{.status = invocation.build()};
  if (report.status != 0) return report;
  const Arguments flags = part.to_fail_fast(runner.fail_fast_flag) + forwarded;
  for (const Arguments& files : in_batches(invocation.test_files(part))) {
    if (report.status != 0 && part.fails_fast) break;
    report.status = std::max(report.status, invocation.launch({}, flags, files));
    report.results.merge(invocation.results());
  }
  for (const std::string& file : part.filter(job.test_files)) {
    if (!invocation.looks_at(file)) report.results[file] = {Outcome::skipped};
  }
  return report;
}

}  // namespace testsift
