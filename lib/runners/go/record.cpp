// Each top-level test runs in a process of its own, since Go counts coverage by process. Packages
// run side by side and a package's tests in turn, as they do under `go test`.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "lib/base/failure.h"
#include "lib/base/numbers.h"
#include "lib/base/parallel.h"
#include "lib/base/text.h"
#include "lib/runners/go/driver.h"
#include "lib/runners/go/observe.h"

namespace testsift::go {
namespace {

// Bounds the disk that test binaries take at one time.
constexpr size_t packages_per_build = 64;

// Reads the `--- PASS: TestName (0.01s)` lines, which -test.v=test2json starts with a ^V. A skipped
// subtest makes the test a skipped one: where it does run, it runs code that we have not seen.
TestResult result_of(const Observation& seen) {
  bool passed = false;
  bool skipped = false;
  double seconds = 0;
  for (std::string_view line : split(seen.finished.output, '\x16')) {
    line = trim(take_until(line, '\n'));
    if (take_until(line, ' ') != "---") continue;
    (take_until(line, ' ') == "SKIP:" ? skipped : passed) = true;
    if (!contains(take_until(line, '('), "/")) seconds += leading_number<double>(line);
  }
  TestResult result{Outcome::passed, to_microseconds(seconds), seen.unmeasured_children};
  if (skipped || !passed || !seen.wrote_profile) result.outcome = Outcome::skipped;
  if (seen.finished.status != 0) result.outcome = Outcome::failed;
  return result;
}

// TestMain may print text of its own, even on the line of the first name.
Names listed_tests(const Finished& listing, const Package& package) {
  Names tests;
  for (std::string_view line : split_lines(listing.output)) {
    if (!is_go_test_name(line)) {
      while (!line.empty() && !package.declared.contains(line)) line.remove_prefix(1);
    }
    if (!line.empty()) tests.emplace(line);
  }
  return tests;
}

class PackageRecorder {
 public:
  PackageRecorder(const Observer& observer, const Package& package, EvidenceLog& log)
      : observer_(observer), package_(package), log_(log) {}

  void record(const Part& part) {
    // A test's profile is written before TestMain tears down. The listing's counters come after.
    around_ = observer_.observe({"-test.list=^(Test|Example|Fuzz)"});
    const Names tests = listed_tests(around_.finished, package_);
    if (around_.finished.status != 0 || tests.empty()) {
      add(package_.id(), observe_together());
      return;
    }

    std::map<std::string, Observation> alone;
    for (const std::string& test : tests) {
      if (package_.excluded.contains(test) || !part.holds(package_.id(test))) continue;
      alone.emplace(test, observe({"-test.run=" + pattern_for({test})}));
    }
    if (tests.size() > 1 && needs_each_other(alone)) return;
    for (const auto& [test, seen] : alone) add(package_.id(test), seen);
  }

 private:
  // A program built with -cover can behave differently, as when it warns that GOCOVERDIR is unset.
  [[nodiscard]] Observation observe(const Arguments& flags) const {
    Observation seen = observer_.observe(flags);
    if (seen.finished.status == 0 || !(seen.built_programs || seen.unmeasured_children))
      return seen;
    return observer_.observe(flags, false);
  }

  [[nodiscard]] Observation observe_together() const {
    return observe(package_.excluded.empty()
                       ? Arguments{}
                       : Arguments{"-test.skip=" + pattern_for(package_.excluded)});
  }

  // If a test that fails alone passes among the others, the package is recorded as one test.
  bool needs_each_other(const std::map<std::string, Observation>& alone) {
    const auto failed = [](const auto& test) { return test.second.finished.status != 0; };
    if (std::ranges::none_of(alone, failed)) return false;
    const Observation together = observe_together();
    const auto recovered = std::ranges::find_if(alone, [&](const auto& test) {
      return failed(test) &&
             contains(together.finished.output, fmt::format("\x16--- PASS: {} (", test.first));
    });
    if (recovered == alone.end()) return false;
    observer_.job.show(
        fmt::format("{} passes only with the other tests of {}, which count as one\n",
                    recovered->first, package_.id()));
    add(package_.id(), together);
    return true;
  }

  void add(const std::string& id, const Observation& seen) {
    const EvidenceLog::TestKey test = log_.test(id);
    TestResult& result = log_.results[test] = result_of(seen);
    result.unmeasured_children |= around_.unmeasured_children;
    if (result.outcome == Outcome::failed) {
      std::string output = seen.finished.output + seen.finished.errors;
      std::erase(output, '\x16');
      observer_.job.show(fmt::format("{}FAIL\t{}\n", output, id));
    }
    for (const Footprint& part : {std::cref(observer_.binary.inputs), std::cref(around_.footprint),
                                  std::cref(seen.footprint)}) {
      part.write(observer_.job.checkout.root, test, log_);
    }
  }

  const Observer& observer_;
  const Package& package_;
  EvidenceLog& log_;
  Observation around_;  // What `init` and TestMain do, with no test.
};

// `-p 1` is how a suite says that its packages share a database or a port.
bool runs_packages_in_turn(const Job& job) {
  const char* flags = std::getenv("GOFLAGS");
  const std::string words =
      fmt::format(" {} {} ", job.suite.command, flags != nullptr ? flags : "");
  return contains(words, " -p 1 ") || contains(words, "-p=1 ");
}

void record_packages(const Job& job, const Part& part, const GoModules& known, const Module& module,
                     std::vector<EvidenceLog>& logs) {
  const ScratchFolder folder;
  const Build build = build_binaries(job, known, module, folder.path());
  parallel_for(module.packages.size(), [&](size_t index, size_t worker) {
    const Package& package = module.packages[index];
    EvidenceLog& log = logs[worker];
    if (const auto binary = build.binaries.find(package.folder); binary != build.binaries.end()) {
      const Observer observer{job, known, binary->second};
      PackageRecorder(observer, package, log).record(part);
    } else if (build.broken.contains(package.folder)) {
      log.results[log.test(package.id())].outcome = Outcome::failed;
    }
  });
}

}  // namespace

Evidence record(const Job& job, const Part& part) {
  Evidence evidence{.traced_opens = can_trace(), .isolated = true};
  evidence.logs.resize(worker_count());
  const GoModules known = modules_in(job.checkout);
  const size_t batch_size = runs_packages_in_turn(job) ? 1 : packages_per_build;
  for (Module& module : modules_of(job)) {
    std::erase_if(module.packages, [&](const Package& package) { return !package.is_in(part); });
    remove_constrained(job, module, {});
    for (auto first = module.packages.begin(); first != module.packages.end();) {
      const auto last = std::ranges::next(first, batch_size, module.packages.end());
      record_packages(job, part, known, {module.folder, {first, last}}, evidence.logs);
      first = last;
    }
  }
  return evidence;
}

}  // namespace testsift::go
