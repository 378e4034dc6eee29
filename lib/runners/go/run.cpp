#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <system_error>
#include <thread>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/runners/go/driver.h"
#include "lib/runners/go/events.h"
#include "lib/runners/go/packages.h"

namespace testsift::go {
namespace {

// Well below the limit on one argument.
constexpr size_t longest_pattern = 60'000;

// One go command. Its pattern applies to every package that it names.
struct Invocation {
  std::string flag;  // -run, -skip or none.
  Names tests;
  Names spared;  // The packages' other tests, which the pattern must not fit.
  Arguments packages;
};

bool meet(const Names& some, const Names& others) {
  return std::ranges::any_of(some, [&](const std::string& name) { return others.contains(name); });
}

// Packages share a command, and so build and run side by side, unless their names would clash.
void add_to_plan(std::vector<Invocation>& plan, const std::string& flag, const Names& tests,
                 const Package& package, const std::string& argument) {
  Names spared = package.declared;
  std::erase_if(spared, [&](const std::string& name) { return tests.contains(name); });
  auto shared = std::ranges::find_if(plan, [&](const Invocation& other) {
    return other.flag == flag && !meet(tests, other.spared) && !meet(spared, other.tests) &&
           pattern_for(other.tests).size() + pattern_for(tests).size() < longest_pattern;
  });
  if (shared == plan.end()) shared = plan.insert(plan.end(), {flag});
  shared->tests.insert(tests.begin(), tests.end());
  shared->spared.merge(spared);
  shared->packages.push_back(argument);
}

// Other shards' tests that no pattern has room for run here too.
Names tests_to_skip(const Package& package, const Part& part) {
  Names tests = package.tests_among(part.except);
  if (pattern_for(tests).size() >= longest_pattern) tests.clear();
  tests.insert(package.excluded.begin(), package.excluded.end());
  return tests;
}

std::vector<Invocation> plan_for(const Module& module, const Part& part) {
  std::map<std::string, const Package*> packages;
  std::vector<std::string> ids;
  for (const Package& package : module.packages) {
    packages[ids.emplace_back(package.id())] = &package;
  }
  std::vector<Invocation> plan;
  for (const std::string& id : part.sorted(std::move(ids))) {
    const Package& package = *packages.at(id);
    const std::string argument = module.argument_for(package);
    const Names chosen = package.tests_named_in(part);
    if (part.holds(package.id()) || pattern_for(chosen).size() >= longest_pattern) {
      const Names skipped = tests_to_skip(package, part);
      add_to_plan(plan, skipped.empty() ? "" : "-skip", skipped, package, argument);
    } else if (!chosen.empty()) {
      add_to_plan(plan, "-run", chosen, package, argument);
    }
  }
  return plan;
}

// A change can break the build of a package that has no test to show it, such as a command.
void add_untested_packages(const Job& job, const Module& module, const Arguments& forwarded,
                           std::vector<Invocation>& plan) {
  Module untested{module.folder, packages_without_tests(job, module)};
  if (untested.packages.empty()) return;
  remove_constrained(job, untested, forwarded);
  if (!untested.packages.empty()) plan.push_back({.packages = untested.arguments()});
}

// Runs the command, and hands each line of its output to `take` as it comes.
int stream_lines(const Job& job, Command command, const auto& take) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  const Descriptor source(ends[0]);
  const std::jthread reader([&] {
    for (std::string pending; read_some(source.get(), pending) > 0;) {
      const size_t complete = pending.rfind('\n') + 1;
      for (const std::string_view line : split_lines({pending.data(), complete})) take(line);
      pending.erase(0, complete);
    }
  });
  const Descriptor sink(ends[1]);  // Closed before the reader is joined, which lets it end.
  command.console = sink.get();
  return job.query(std::move(command)).status;
}

void run_module(const Job& job, const Module& module, const std::vector<Invocation>& plan,
                const Part& part, const Arguments& forwarded, RunReport& report) {
  const bool wants_json = holds(forwarded, "-json");
  EventReader events(holds(forwarded, "-v"));
  for (const Invocation& invocation : plan) {
    // Go's cache of results misses files read by `init` or by child processes.
    Arguments flags = Arguments{"-json", "-count=1"} + part.to_fail_fast("-failfast");
    if (!invocation.flag.empty())
      flags.push_back(invocation.flag + "=" + pattern_for(invocation.tests));
    for (const Arguments& batch : in_batches(invocation.packages)) {
      if (report.status != 0 && part.fails_fast) break;
      const Command command = go_test(job, module, flags + batch + forwarded);
      report.status |= stream_lines(job, command, [&](std::string_view line) {
        const std::string text = events.read(line);
        job.show(wants_json ? std::string(line) + '\n' : text);
      });
    }
  }
  for (const Package& package : module.packages) {
    const TestResults& results = events.results[package.import_path];
    for (const auto& [test, result] : results) {
      if (!test.empty()) {
        report.results[package.id(test)] = result;
      } else if (results.size() == 1 &&
                 (result.outcome == Outcome::failed || part.holds(package.id()))) {
        report.results[package.id()] = result;  // It did not build, or it has no test.
      }
    }
  }
}

}  // namespace

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  RunReport report;
  const auto is_module = [&](const std::string& root) {
    return job.checkout.has(root + "/go.mod");
  };
  const bool takes_all = part.is_whole() && job.suite.tests.empty() && job.suite.exclude.empty() &&
                         std::ranges::all_of(job.inner_roots, is_module);
  for (Module& module : modules_of(job)) {
    if (takes_all) {  // This also compiles and vets the packages that have no test.
      run_module(job, module, {{.packages = {"./..."}}}, part, forwarded, report);
      continue;
    }
    std::erase_if(module.packages, [&](const Package& package) { return !package.is_in(part); });
    for (const Package& package : remove_constrained(job, module, forwarded)) {
      report.results[package.id()] = {Outcome::skipped};
    }
    std::vector<Invocation> plan = plan_for(module, part);
    add_untested_packages(job, module, forwarded, plan);
    run_module(job, module, plan, part, forwarded, report);
  }
  return report;
}

}  // namespace testsift::go
