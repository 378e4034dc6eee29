#include "lib/shards/basis.h"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "lib/base/hash.h"
#include "lib/model/soundness.h"
#include "lib/store/map_reader.h"
#include "lib/suites/discover.h"

namespace testsift {
namespace {

class KeyMaker {
 public:
  void add(const auto&... parts) { ((hash_ = hash_bytes(fmt::to_string(parts), hash_)), ...); }
  [[nodiscard]] std::string key() const { return fmt::format("{:016x}", hash_).substr(0, 12); }

 private:
  uint64_t hash_ = 0;
};

struct MappedTests {
  std::vector<KnownTest> tests;
  std::set<std::string, std::less<>> order_bound_files;  // One of their tests leans on another.
};

// Even a map that is unfit to select by has durations to go by.
MappedTests tests_in_map(const fs::path& path, const Basis& basis, KeyMaker& key) {
  MappedTests mapped;
  try {
    const ImpactMap map = open_map(path);
    std::string_view container;
    std::string_view suite;
    SuiteList suites;
    for (TestId id = 0; id < map.header().test_count; ++id) {
      const TestRecord test = map.test(id);
      if (container != container_of(test.id) || suite != test.suite) {
        container = container_of(test.id);
        suite = test.suite;
        suites = suites_of(basis.rules, test);
      }
      const bool is_gone =
          test.names_container && test.family != Family::go && !basis.tracked.has(container);
      if (is_gone || test.unseen) continue;
      mapped.tests.push_back({std::string(test.id), suites, test.result.microseconds});
      if (test.result.reversal == Reversal::other_outcome) {
        mapped.order_bound_files.emplace(container);
      }
    }
    key.add(map.header().commit, map.header().built_at);
  } catch (...) {
    caught_map_fault();
    return {};
  }
  return mapped;
}

// Without a map, they also say which tests there are.
void apply_durations(const Durations& durations, Basis& basis) {
  if (basis.tests.empty()) {
    for (const auto& [test, microseconds] : durations) {
      basis.tests.push_back({test.id, suites_named(basis.rules, test.suite), microseconds});
    }
    return;
  }
  std::map<std::string_view, std::map<std::string_view, uint64_t>> by_id_and_suite;
  for (const auto& [test, microseconds] : durations)
    by_id_and_suite[test.id][test.suite] = microseconds;
  for (KnownTest& test : basis.tests) {
    const auto found = by_id_and_suite.find(test.id);
    if (found == by_id_and_suite.end()) continue;
    const auto& by_suite = found->second;
    const auto own = test.suites.empty() ? by_suite.end()
                                         : by_suite.find(basis.rules.suites[test.suites[0]].name);
    test.microseconds = (own != by_suite.end() ? own : by_suite.begin())->second;
  }
}

}  // namespace

Basis read_basis(const Repository& repository, Rules rules, const SelectRequest& request,
                 const Durations& durations) {
  rules.max_age_days = std::numeric_limits<double>::infinity();
  Basis basis{.rules = std::move(rules), .tracked = read_checkout(repository, Untracked::left_out)};
  basis.verdict = select_tests(repository, basis.rules,
                               {.map_path = request.map_path,
                                .since = request.since,
                                .head = request.head,
                                .files = request.files,
                                .suite = request.suite,
                                .base_is_optional = request.base_is_optional,
                                .ignores_untracked = true});
  for (uint32_t suite = 0; suite < basis.verdict.suites.size(); ++suite) {
    if (basis.verdict.suites[suite].name == request.suite) basis.only_suite = suite;
  }
  KeyMaker key;
  MappedTests mapped = tests_in_map(request.map_path, basis, key);
  basis.tests = std::move(mapped.tests);
  apply_durations(durations, basis);
  for (KnownTest& test : basis.tests) {
    // Under the file's name they are one task. Apart, one might skip itself for want of the other.
    const std::string_view file = container_of(test.id);
    if (mapped.order_bound_files.contains(file)) test.id.resize(file.size());
    key.add(test.id, test.microseconds.value_or(0));
  }

  const std::string head = request.head.empty() ? "HEAD" : request.head;
  const bool used_the_map = basis.verdict.total != 0;
  key.add(repository.find_commits({&head, 1}).front().value_or(""), used_the_map);
  for (const ChangeVerdict& change : basis.verdict.changes) {
    if (used_the_map) key.add(change.reason.path, name_of(change.edit));
  }
  basis.key = key.key();
  return basis;
}

}  // namespace testsift
