// Each test runs in a CTest call of its own, with GCOV_PREFIX sending its counters to a new folder.
// They run in turn, since only one CTest call can honour the tests' resource locks.
#include <fmt/format.h>

#include <algorithm>

#include "formats/results/junit.h"
#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/record/build_tree.h"
#include "lib/runners/ctest/driver.h"
#include "lib/runners/ctest/gcov.h"
#include "lib/runners/ctest/project.h"

namespace testsift::ctest {
namespace {

constexpr std::string_view coverage_script =
#include "lib/runners/ctest/coverage.cmake.inc"
    ;

bool writes_counters(const Trace::Program& program) {
  return std::ranges::any_of(program.files.opened,
                             [](const std::string& path) { return path.ends_with(".gcda"); });
}

class Recorder {
 public:
  Recorder(const Job& job, const Project& project) : job_(job), project_(project) {
    const std::string versioned = "gcov-" + project.gcc_version;
    gcov_ = is_installed(versioned) ? versioned : "gcov";
    if (!project.gcc_version.empty())
      require_program(gcov_, "apt install gcc-" + project.gcc_version);
    for (const std::string& file : job.checkout.files) files_by_name_.emplace(name_of(file), file);
  }

  void add_test(const Test& test) {
    const ScratchFolder scratch;
    const fs::path counters = scratch.path() / "counters";
    const fs::path report = scratch.path() / "report.xml";
    const TraceLog trace;
    Command command = ctest_command(project_, {std::to_string(test.number)}, report);
    command.environment = {{"GCOV_PREFIX", counters}, {"GCOV_PREFIX_STRIP", "0"}};
    const Finished finished =
        job_.query(can_trace() ? with_strace(command, trace.path()) : command);
    if (finished.status != 0) job_.show(finished.output + finished.errors);

    const EvidenceLog::TestKey key = log_.test(test.id);
    TestResult& result = log_.results[key] = {Outcome::cut_short};
    for (const JunitCase& ran : read_junit(report)) {
      if (ran.name == name_in(test.id)) result = ran.result;
    }
    if (finished.status != 0) result.outcome = Outcome::failed;

    Footprint footprint{.opened = project_.configure_inputs};
    if (test.target != nullptr) footprint.add(inputs(*test.target));
    if (can_trace()) {
      add_trace(trace.read(project_.build), footprint);
    } else {
      result.unmeasured_children = test.target == nullptr;
    }
    if (!add_counters(counters, footprint)) footprint.ran_anywhere = footprint.loaded;
    footprint.write(job_.checkout.root, key, log_);
    for (const std::string& file : footprint.loaded) loaders_[file].push_back(key);
    if (test.target != nullptr && test.has_arguments) groups_[test.group()] = test.target;
  }

  EvidenceLog finish() {
    // Such a program may list its own tests, and one that is added later is in no map. An id for
    // the whole target stands in for it: an edit to a file that may declare tests, or
    // outside the known functions, selects that id.
    for (const auto& [id, target] : groups_) {
      const EvidenceLog::TestKey key = log_.test(id);
      log_.results[key].outcome = Outcome::passed;
      Footprint footprint = inputs(*target);
      for (const std::string& file : footprint.loaded) {
        if (contains(job_.checkout.text_of(file), "TEST")) footprint.ran_anywhere.insert(file);
      }
      footprint.write(job_.checkout.root, key, log_);
    }
    for (const auto& [file, functions] : functions_) {
      const EvidenceLog::PathKey path = log_.path((job_.checkout.root / file).native());
      log_.function_ranges[path].assign(functions.begin(), functions.end());
      const LineSet constant = constant_functions(job_.checkout.text_of(file), functions);
      if (constant.empty()) continue;
      for (const EvidenceLog::TestKey test : loaders_[file])
        log_.add(test, path, Touch::ran, constant);
    }
    return std::move(log_);
  }

 private:
  const Footprint& inputs(const Target& target) {
    const auto [entry, is_new] = inputs_.try_emplace(&target);
    if (is_new) entry->second = inputs_of(target, project_, job_.checkout);
    return entry->second;
  }

  void add_trace(const Trace& trace, Footprint& footprint) {
    for (size_t index = 1; index < trace.programs.size(); ++index) {  // The first is CTest.
      const Trace::Program& program = trace.programs[index];
      footprint.traced.add(program.files);
      // A program that aborts writes no counters, and nor does the fork of a death test.
      const bool is_counted = writes_counters(program) && program.forks == 0;
      for (const std::string& path : program.files.opened) {
        if (!is_under(path, project_.build.native()) && !job_.checkout.path_at(path)) continue;
        for (const auto& [key, target] : project_.targets) {
          if (target.artifact != path) continue;
          const Footprint& used = inputs(target);
          footprint.add(used);
          if (!is_counted) footprint.ran_anywhere.insert(used.loaded.begin(), used.loaded.end());
        }
        // Projects copy their test data into the build folder.
        if (!is_under(path, project_.build.native())) continue;
        const auto [first, last] = files_by_name_.equal_range(name_of(path));
        for (auto file = first; file != last; ++file) footprint.opened.insert(file->second);
      }
    }
  }

  // False if there are none, or if gcov cannot read them.
  bool add_counters(const fs::path& folder, Footprint& footprint) {
    Arguments counters;
    std::error_code absent;
    for (const fs::path& file : fs::recursive_directory_iterator(folder, absent)) {
      if (file.extension() == ".gcda") counters.push_back(file);
    }
    for (const std::string& file : counters) {  // gcov wants the compiler's notes beside them.
      const fs::path notes = fs::path(file).replace_extension(".gcno");
      fs::create_symlink(notes.native().substr(folder.native().size()), notes);
    }
    std::map<std::string, FileCoverage> files;
    for (const Arguments& batch : in_batches(counters)) {
      const Finished gcov =
          job_.query({Arguments{gcov_, "--json-format", "--stdout"} + batch, folder});
      if (gcov.status != 0 || !add_gcov_report(gcov.output, job_.checkout, files)) return false;
    }
    for (auto& [file, coverage] : files) {
      footprint.loaded.insert(file);
      footprint.ran[file] = coverage.ran;
      functions_[file].merge(coverage.functions);
    }
    return !counters.empty();
  }

  const Job& job_;
  const Project& project_;
  std::string gcov_;
  std::multimap<std::string_view, std::string> files_by_name_;
  std::map<const Target*, Footprint> inputs_;
  std::map<std::string, const Target*> groups_;
  std::map<std::string, std::set<LineRange>> functions_;
  std::map<std::string, std::vector<EvidenceLog::TestKey>> loaders_;
  EvidenceLog log_;
};

}  // namespace

Evidence record(const Job& job, const Part& part) {
  const fs::path build = build_folder(job, "record");
  const fs::path script = build / "testsift-coverage.cmake";
  write_file(script, coverage_script);
  const Project project = build_project(job, build, {"-DCMAKE_PROJECT_INCLUDE=" + script.string()});
  if (project.build_status != 0) {
    throw Failure(
        "cannot build the CMake project",
        "fix the error above, or set the suite's \"command\" to the cmake call that configures it");
  }
  Recorder recorder(job, project);
  for (const Test& test : list_tests(job, project, part)) recorder.add_test(test);
  Evidence evidence{.traced_opens = can_trace(), .isolated = true};
  evidence.logs.push_back(recorder.finish());
  return evidence;
}

}  // namespace testsift::ctest
