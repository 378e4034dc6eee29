// Each test class runs in its own JVM, which logs the classes that it loads, and depends on the
// whole of their source files. JaCoCo's lines would be finer, but it reports a method that ends in
// an exception from its first call as not run, which would skip the tests of error paths.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "lib/base/failure.h"
#include "lib/base/numbers.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/record/footprint.h"
#include "lib/runners/maven/surefire.h"

namespace testsift::maven {
namespace {

struct Jvm {
  bool runs_tests = false;
  bool starts_processes = false;
  Footprint footprint;
};

// Lines are like `com.example.Cart source: file:/repo/target/classes/`.
Jvm read_class_log(const fs::path& path, const Sources& sources) {
  Jvm jvm;
  const std::string log = read_file(path);
  jvm.runs_tests =
      contains(log, "surefire.booter.ForkedBooter ") && !contains(log, "SurefireMojo ");
  jvm.starts_processes = contains(log, "java.lang.ProcessImpl ");
  for (std::string_view line : split_lines(log)) {
    const std::string_view name = take_until(line, ' ');
    const bool was_built = contains(line, "/target/");
    const std::string binary_name = with_slashes(name);
    for (std::string& file :
         was_built ? sources.may_define(binary_name) : sources.named_after(binary_name)) {
      jvm.footprint.ran_anywhere.insert(std::move(file));
    }
  }
  return jvm;
}

struct BuiltPath {
  std::string module;
  std::string_view name;  // On the class path.
};

std::optional<BuiltPath> on_class_path(std::string_view path, const Checkout& checkout) {
  for (const std::string_view folder : {"/target/classes/", "/target/test-classes/"}) {
    const size_t start = path.rfind(folder);
    if (start == std::string_view::npos) continue;
    if (const auto module = checkout.path_at(path.substr(0, start))) {
      return BuiltPath{*module, path.substr(start + folder.size())};
    }
  }
  return std::nullopt;
}

// Tests read the copies that Maven made of resources, and scanners read class files as data.
void add_originals(const Checkout& checkout, const Sources& sources, Footprint& footprint) {
  // Each class of each library is first looked for here, in vain.
  std::erase_if(footprint.traced.missing,
                [&](const std::string& path) { return on_class_path(path, checkout).has_value(); });
  for (const auto* paths : {&footprint.traced.opened, &footprint.traced.listed}) {
    for (const std::string& path : *paths) {
      const std::optional<BuiltPath> built = on_class_path(path, checkout);
      if (!built) continue;
      if (built->name.ends_with(".class")) {
        for (std::string& file : sources.may_define(without_extension(built->name))) {
          footprint.ran_anywhere.insert(std::move(file));
        }
        continue;
      }
      const std::string ending = fmt::format("/{}", built->name);
      for (const std::string& file : checkout.files) {
        if (!is_under(file, built->module)) continue;
        if (file.ends_with(ending)) footprint.opened.insert(file);
        if (folder_of(file).ends_with(ending)) footprint.listed.emplace(folder_of(file));
      }
    }
  }
}

// The JVMs that ran tests, each with the work of the processes that it started.
std::vector<Jvm> read_forks(const Job& job, const Sources& sources, const fs::path& logs,
                            const Trace& trace) {
  std::map<long, Jvm> jvms;
  for (const fs::path& log : fs::directory_iterator(logs)) {
    jvms[leading_number<long>(log.stem().native())] = read_class_log(log, sources);
  }
  std::vector<Jvm*> owners;
  for (const Trace::Program& program : trace.programs) {
    Jvm* owner = owners.empty() ? nullptr : owners[program.parent];
    if (const auto own = jvms.find(program.process); own != jvms.end()) {
      if (owner == nullptr && own->second.runs_tests) owner = &own->second;
      if (owner != nullptr && owner != &own->second) owner->footprint.add(own->second.footprint);
    }
    if (owner != nullptr) owner->footprint.traced.add(program.files);
    owners.push_back(owner);
  }
  std::vector<Jvm> forks;
  for (auto& [process, jvm] : jvms) {
    if (!jvm.runs_tests) continue;
    add_originals(job.checkout, sources, jvm.footprint);
    forks.push_back(std::move(jvm));
  }
  return forks;
}

// A JVM's work goes to each test class that it loaded, so a POM that insists on sharing JVMs only
// makes the map coarser.
void add_fork(const Job& job, const Jvm& fork, const SurefireRun& run, const Part& part,
              EvidenceLog& log) {
  const std::set<std::string>& files = fork.footprint.ran_anywhere;
  const bool reported = std::ranges::any_of(
      files, [&](const std::string& file) { return run.results.contains(file); });
  for (const std::string& file : files) {
    const auto result = run.results.find(file);
    const bool crashed = !reported && std::ranges::binary_search(job.test_files, file);
    if ((result == run.results.end() && !crashed) || !part.holds(file)) continue;
    const EvidenceLog::TestKey test = log.test(file);
    log.results[test] = crashed ? TestResult{Outcome::cut_short} : result->second;
    log.results[test].unmeasured_children = fork.starts_processes && !can_trace();
    fork.footprint.write(job.checkout.root, test, log);
  }
}

}  // namespace

Evidence record(const Job& job, const Part& part) {
  const Sources sources(job.checkout);
  const fs::path logs = job.make_folder("classes");
  const TraceLog trace;
  Command command = surefire_command(job, sources, part);
  command.arguments = command.arguments + Arguments{"-DforkCount=1", "-DreuseForks=false",
                                                    "-Dmaven.test.failure.ignore=true"};
  const char* inherited = std::getenv("JAVA_TOOL_OPTIONS");
  command.environment["JAVA_TOOL_OPTIONS"] =
      fmt::format("{} '-Xlog:class+load:file={}/%p.log:none:filecount=0'",
                  inherited != nullptr ? inherited : "", logs.native());
  const SurefireRun run =
      run_surefire(job, sources, can_trace() ? with_strace(command, trace.path()) : command);
  if (run.status != 0) {
    throw Failure("Maven did not finish the tests",
                  "fix the error that it printed, and use JDK 9 or later");
  }

  Evidence evidence{.traced_opens = can_trace(), .isolated = true};
  EvidenceLog& log = evidence.logs.emplace_back();
  for (const Jvm& fork : read_forks(job, sources, logs, trace.read(job.folder()))) {
    add_fork(job, fork, run, part, log);
  }
  for (const std::string& file : part.filter(job.test_files)) {
    const EvidenceLog::TestKey test = log.test(file);
    if (log.results.contains(test)) continue;
    if (run.results.contains(file)) {
      throw Failure(fmt::format("{} did not run in a JVM of its own", file),
                    "remove <forkCount>0</forkCount> from the POM");
    }
    // It is abstract or holds no test, and an edit to it may change that.
    log.results[test].outcome = Outcome::passed;
    log.add(test, log.path((job.checkout.root / file).native()), Touch::loaded);
  }
  return evidence;
}

}  // namespace testsift::maven
