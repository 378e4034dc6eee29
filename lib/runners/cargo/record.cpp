// nextest gives each test its own process, and a target runner gives that process its own profile.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "lib/base/failure.h"
#include "lib/base/parallel.h"
#include "lib/base/text.h"
#include "lib/record/build_tree.h"
#include "lib/runners/cargo/coverage.h"
#include "lib/runners/cargo/driver.h"
#include "lib/runners/cargo/inputs.h"

namespace testsift::cargo {
namespace {

constexpr std::string_view rustc_script =
#include "lib/runners/cargo/rustc.sh.inc"
    ;
constexpr std::string_view test_script =
#include "lib/runners/cargo/test.sh.inc"
    ;

Command instrumented_nextest(const Job& job, Command nextest, const Toolchain& toolchain) {
  const fs::path target = build_folder(job, "record");
  write_file(target / "rustc.sh", rustc_script);
  fs::permissions(target / "rustc.sh", fs::perms::owner_exec, fs::perm_options::add);
  Arguments runner = {"sh", job.put("test.sh", test_script)};
  if (can_trace()) runner = runner + strace_prefix("/dev/fd/9");
  const std::string store = fmt::format("[store]\ndir = {:?}\n", (job.scratch / "store").native());
  nextest.arguments =
      nextest.arguments +
      Arguments{fmt::format("--config=target.{}.runner={}", toolchain.host, runner),
                "--tool-config-file=testsift-store:" + job.put("store.toml", store).string()};
  nextest.environment = {{"CARGO_TARGET_DIR", target},
                         {"CARGO_BUILD_BUILD_DIR", target},
                         {"RUSTC_WRAPPER", target / "rustc.sh"},
                         {"LLVM_PROFILE_FILE", job.scratch / "%m.profraw"},  // For build scripts.
                         {"TESTSIFT_ROOT", job.checkout.root},
                         {"TESTSIFT_TESTS", job.make_folder("tests")}};
  return nextest;
}

class Recorder {
 public:
  Recorder(const Job& job, const Toolchain& toolchain, const Workspace& workspace)
      : job_(job), toolchain_(toolchain), workspace_(workspace) {
    for (const Artifact& artifact : workspace.artifacts) {
      if (!artifact.is_executable && !artifact.has_doctests) continue;
      inputs_[artifact.file] = inputs_of(artifact, workspace, job.checkout);
    }
  }

  // `folder` is from the target runner. Threads may call this at once, each with its own log.
  void add_test(const fs::path& folder, const std::map<std::string, TestResult>& results,
                EvidenceLog& log) {
    const std::string note = read_file(folder / "test");
    const std::vector<std::string_view> fields = split(note, '\0');
    const auto binary = std::ranges::find(workspace_.artifacts, fields.at(0), &Artifact::binary_id);
    if (binary == workspace_.artifacts.end()) return;
    const std::string id = fmt::format("{}::{}", binary->root, fields.at(1));
    const EvidenceLog::TestKey test = log.test(id);
    TestResult& result = log.results[test] =
        results.contains(id) ? results.at(id) : TestResult{Outcome::cut_short};

    Arguments profiles;
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() == ".profraw" && !fs::is_empty(file)) profiles.push_back(file);
    }
    Footprint footprint;
    std::set<std::string> programs = {binary->file};
    if (can_trace()) {
      const Trace trace = parse_strace(read_file(folder / "trace"), fields.at(2));
      add_trace(trace, folder, programs, footprint, result);
    } else {  // Beside `test` and `trace`, each of our programs leaves a file, if only an empty
              // one.
      const auto started = std::distance(fs::directory_iterator(folder), {}) - 2;
      result.unmeasured_children = started != 1 || profiles.empty();
    }
    for (const std::string& program : programs) footprint.add(inputs_.at(program));
    if (!profiles.empty()) add_lines(profiles, {programs.begin(), programs.end()}, footprint);
    footprint.write(job_.checkout.root, test, log);
    const std::scoped_lock guard(lock_);
    for (const std::string& file : footprint.loaded)
      sources_[file].loaders.emplace_back(&log, test);
  }

  // After all tests, since a binary holds no counters for the parts of a crate that it never calls.
  void add_uncounted_functions() const {
    for (const auto& [file, source] : sources_) {
      const LineSet lines = uncounted_functions(job_.checkout.text_of(file), source.counted);
      if (lines.empty()) continue;
      const std::string path = job_.checkout.root / file;
      for (const auto& [log, test] : source.loaders)
        log->add(test, log->path(path), Touch::ran, lines);
    }
  }

  // A test that is added later is in no map. An id for the whole binary stands in for it: any new
  // item in the binary's files selects that id.
  void add_binary(const Artifact& binary, EvidenceLog& log) const {
    const EvidenceLog::TestKey test = log.test(binary.root);
    log.results[test].outcome = Outcome::passed;
    inputs_.at(binary.file).write(job_.checkout.root, test, log);
  }

  // Stable Rust cannot count in doctests, so they depend on every byte of what they link.
  void add_doctests(const std::string& id, const Artifact& library, EvidenceLog& log) const {
    const Command command = doctest_command(workspace_, library);
    const TraceLog trace;
    const auto start = std::chrono::steady_clock::now();
    const int status = job_.launch(can_trace() ? with_strace(command, trace.path()) : command);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    Footprint footprint = inputs_.at(library.file);
    footprint.opened.merge(footprint.loaded);
    for (const Trace::Program& program : trace.read(job_.folder()).programs) {
      // The tools look at the whole workspace, and what they compile is known.
      const std::string name = fs::path(program.path).filename();
      if (name != "cargo" && name != "rustc") footprint.traced.add(program.files);
    }
    const EvidenceLog::TestKey test = log.test(id);
    log.results[test] = {status == 0 ? Outcome::passed : Outcome::failed,
                         to_microseconds(elapsed.count())};
    footprint.write(job_.checkout.root, test, log);
  }

 private:
  struct Source {
    LineSet counted;
    std::vector<std::pair<EvidenceLog*, EvidenceLog::TestKey>> loaders;
  };

  void add_trace(const Trace& trace, const fs::path& folder, std::set<std::string>& programs,
                 Footprint& footprint, TestResult& result) const {
    footprint.traced = trace.all_files();
    for (const Trace::Program& program : trace.programs) {
      const auto inputs = inputs_.find(program.path);
      if (inputs == inputs_.end()) {
        result.unmeasured_children |=
            job_.checkout.path_at(program.path) && !job_.checkout.file_at(program.path);
        continue;
      }
      programs.insert(program.path);
      // A process that was killed, or a fork, leaves no counts of its own.
      const fs::path profile = folder / fmt::format("{}.profraw", program.process);
      if (program.forks > 0 || !fs::exists(profile) || fs::is_empty(profile)) {
        footprint.ran_anywhere.insert(inputs->second.loaded.begin(), inputs->second.loaded.end());
      }
    }
  }

  void add_lines(const Arguments& profiles, const Arguments& programs, Footprint& footprint) {
    for (const auto& [file, coverage] : read_profiles(job_, toolchain_, profiles, programs)) {
      footprint.ran[file] = coverage.ran;
      const std::scoped_lock guard(lock_);
      sources_[file].counted.add(coverage.counted);
    }
  }

  const Job& job_;
  const Toolchain& toolchain_;
  const Workspace& workspace_;
  std::map<std::string, Footprint> inputs_;  // By the artifact's file.
  std::mutex lock_;
  std::map<std::string, Source> sources_;
};

}  // namespace

Evidence record(const Job& job, const Part& part) {
  const Command nextest = nextest_command(job);
  const Toolchain toolchain = find_toolchain(job);
  const Workspace workspace = build_workspace(job, instrumented_nextest(job, nextest, toolchain));
  if (workspace.build_status != 0) {
    throw Failure("cannot build the Rust tests", "fix the error that Cargo printed");
  }

  constexpr int some_tests_failed = 100;
  std::map<std::string, TestResult> results;
  const int status = run_nextest(job, workspace, part, {"--no-fail-fast"}, results);
  const std::vector<fs::path> folders(fs::directory_iterator(job.scratch / "tests"), {});
  if ((status != 0 && status != some_tests_failed) || folders.size() < results.size()) {
    throw Failure(
        fmt::format("nextest did not run every test under the recorder (exit {})", status),
        "fix the error that it printed, and use version 0.9.132 or later with no --target");
  }

  Evidence evidence{.traced_opens = can_trace(), .isolated = true};
  evidence.logs.resize(worker_count());
  Recorder recorder(job, toolchain, workspace);
  parallel_for(folders.size(), [&](size_t index, size_t worker) {
    recorder.add_test(folders[index], results, evidence.logs[worker]);
  });
  recorder.add_uncounted_functions();
  for (const Artifact& binary : workspace.artifacts) {
    if (!binary.binary_id.empty() && part.holds(binary.root))
      recorder.add_binary(binary, evidence.logs[0]);
  }
  for (const auto& [id, library] : doctests_in(job, workspace, part)) {
    recorder.add_doctests(id, *library, evidence.logs[0]);
  }
  return evidence;
}

}  // namespace testsift::cargo
