#include "lib/suites/report_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/paths.h"

namespace testsift {
namespace {

std::string own_name_of(const JunitCase& test) {
  return test.class_name.empty() || test.class_name == test.name
             ? test.name
             : test.class_name + "::" + test.name;
}

// Of two suites with like files, a report belongs to the one whose folder it is in.
std::pair<int64_t, int64_t> merit_of(const SuiteReport& report, const std::string& path) {
  const std::string root = report.suite->root.value_or("");
  return {-std::ssize(report.unknown), is_under(path, root) ? std::ssize(root) : 0};
}

}  // namespace

ReportReader::ReportReader(const Checkout& checkout, std::vector<Suite> suites,
                           const ImpactMap* map)
    : checkout_(&checkout) {
  for (Suite& suite : suites) candidates_.push_back({std::move(suite)});
  for (TestId test = 0; map != nullptr && test < map->header().test_count; ++test) {
    const std::string_view id = map->test(test).id;
    mapped_.emplace(id);
    mapped_by_name_.emplace(name_in(id), id);
  }
}

// An imported map may call its tests anything, and then its own spelling counts.
std::optional<NamedCase> ReportReader::name_of(const Candidate& candidate,
                                               const JunitCase& test) const {
  std::optional<NamedCase> named = candidate.namer(test);
  if (named && mapped_.contains(named->id)) return named;
  const std::string file = named ? std::string(container_of(named->id)) : test.file;
  for (const std::string& id :
       {file + "::" + test.name, own_name_of(test), test.class_name + "." + test.name, test.name}) {
    if (mapped_.contains(id)) return NamedCase{id};
  }
  return named;
}

SuiteReport ReportReader::read_as(Candidate& candidate, std::span<const JunitCase> cases) const {
  if (!candidate.namer) {
    const auto dialect =
        std::ranges::find(junit_dialects(), candidate.suite.runner, &JunitDialect::runner);
    candidate.namer = dialect->namer({*checkout_, candidate.suite, mapped_by_name_});
  }
  SuiteReport report{&candidate.suite};
  for (const JunitCase& test : cases) {
    const std::optional<NamedCase> named = name_of(candidate, test);
    if (!named) report.unknown.push_back(own_name_of(test));
    // A test that skips one of its subtests has still passed.
    if (named && named->is_inner && !is_failure(test.result.outcome)) continue;
    report.results[named ? named->id : report.unknown.back()].add(
        named && named->is_inner ? TestResult{test.result.outcome} : test.result);
  }
  return report;
}

SuiteReport ReportReader::read(std::span<const JunitCase> cases, const std::string& path) {
  std::vector<SuiteReport> readings;
  readings.reserve(candidates_.size());
  for (Candidate& candidate : candidates_) readings.push_back(read_as(candidate, cases));
  const auto merit = [&](const SuiteReport& report) { return merit_of(report, path); };
  std::ranges::stable_sort(readings, std::greater(), merit);
  SuiteReport& best = readings.front();
  if (best.unknown.size() == cases.size()) {
    throw Failure(fmt::format("no case of {} is a test of this repository, such as \"{}\"", path,
                              best.unknown.front()),
                  "check --suite. Jest needs JEST_JUNIT_ADD_FILE_ATTRIBUTE=true, node:test needs "
                  "Node 24, and CTest needs a map");
  }
  const auto is_rival = [&](const SuiteReport& other) {
    return merit(other) == merit(best) && other.suite->name != best.suite->name &&
           !other.suite->name.empty();
  };
  if (const auto rival = std::ranges::find_if(readings, is_rival); rival != readings.end()) {
    throw Failure(fmt::format("{} fits both the suites {} and {}", path, best.suite->name,
                              rival->suite->name),
                  "pass --suite");
  }
  return std::move(best);
}

}  // namespace testsift
