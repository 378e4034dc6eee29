#include "lib/merge/test_table.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <array>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/facts.h"

namespace testsift {
namespace {

// One source's word on one test.
struct Mention {
  std::string_view container;
  TestRecord test;
  TestId* number = nullptr;  // Where a log wants to learn the test's number.

  [[nodiscard]] auto key() const { return std::tie(container, test.id, test.suite); }
};

Family family_of_container(std::string_view container) {
  const Family family = family_of(container);
  return family == Family::none && is_under(container, ".") ? Family::go : family;
}

void combine(TestResult& known, const TestResult& other) {
  known.outcome = std::max(known.outcome, other.outcome);
  known.microseconds = std::max(known.microseconds, other.microseconds);
  known.unmeasured_children |= other.unmeasured_children;
  known.reversal = std::max(known.reversal, other.reversal);
}

class TableMaker {
 public:
  TableMaker(std::span<const Batch> batches, const Snapshot& snapshot, const SourceIndex& source,
             const Rules& rules)
      : batches_(batches), snapshot_(snapshot), source_(source), rules_(rules) {
    for (NodeId file = 0; file < snapshot.files.size(); ++file) {
      table_.test_matches.push_back(match_test_file(rules, path(file), source.family(file)));
    }
  }

  TestTable make(std::span<const ResolvedLog> logs) {
    for (const ResolvedLog& log : logs) mention_logged(log);
    for (uint32_t batch = 0; batch < batches_.size(); ++batch) {
      if (batches_[batch].origin == Origin::imports_only) mention_files_in_scope(batch);
    }
    find_inline_test_families();
    mention_unseen_files();
    number_tests();
    attach_tests_to_nodes();
    return std::move(table_);
  }

 private:
  [[nodiscard]] const std::string& path(NodeId file) const { return snapshot_.files[file].path; }

  Mention& mention(std::string_view id, uint32_t batch, bool names_container) {
    const std::string_view container = container_of(id);
    const bool repeats = !mentions_.empty() && mentions_.back().container == container;
    const Family family = repeats ? mentions_.back().test.family : family_of_container(container);
    if (names_container) {
      if (!repeats) seen_containers_.insert(container);
      if (batches_[batch].origin == Origin::imported)
        naming_batch_[static_cast<size_t>(family)] = batch;
    }
    return mentions_.emplace_back(Mention{container,
                                          {.id = id,
                                           .suite = batches_[batch].suite,
                                           .batch = batch,
                                           .family = family,
                                           .names_container = names_container}});
  }

  Mention& mention_container(std::string name, uint32_t batch) {
    return mention(table_.container_names.emplace_back(std::move(name)), batch, true);
  }

  void mention_logged(const ResolvedLog& log) {
    std::vector<TestId>& ids = table_.ids_by_log.emplace_back(log.tests.size());
    for (EvidenceLog::TestKey key = 1; key < log.tests.size(); ++key) {
      Mention& added = mention(log.tests[key].id, log.batch, log.tests[key].names_container);
      added.number = &ids[key];
      const auto result = log.log->results.find(key);
      if (result != log.log->results.end()) added.test.result = result->second;
    }
  }

  void mention_files_in_scope(uint32_t batch) {
    const std::string& scope = batches_[batch].scope;
    for (const GoPackage& package : source_.go_packages()) {
      if (is_under(package.folder, scope))
        mention_container(package_container(package.folder), batch);
    }
    for (NodeId file = 0; file < snapshot_.files.size(); ++file) {
      const Family family = source_.family(file);
      if (!is_under(path(file), scope) || family == Family::go || is_ignored(file)) continue;
      if (table_.test_matches[file] != TestMatch::no ||
          (family == Family::rust && source_.outline(file).holds_tests)) {
        mention_container(path(file), batch);
      }
    }
  }

  [[nodiscard]] bool holds_inline_tests(NodeId file) const {
    return table_.test_matches[file] == TestMatch::no && source_.outline(file).holds_tests;
  }

  // Whether doctests and the like are run is up to the runner's settings, and only ids show it.
  void find_inline_test_families() {
    for (NodeId file = 0; file < snapshot_.files.size(); ++file) {
      if (seen_containers_.contains(path(file)) && holds_inline_tests(file)) {
        table_.inline_test_families.push_back(source_.family(file));
      }
    }
    sort_distinct(table_.inline_test_families);
  }

  // A test that ran no measured line has no row in imported coverage. A recording lists them all.
  void mention_unseen_files() {
    for (NodeId file = 0; file < snapshot_.files.size(); ++file) {
      const TestMatch match = table_.test_matches[file];
      const std::optional<uint32_t> batch =
          naming_batch_[static_cast<size_t>(source_.family(file))];
      const bool is_helper = match == TestMatch::by_folder && !source_.importers(file).empty();
      const bool has_tests =
          match != TestMatch::no ||
          (holds(table_.inline_test_families, source_.family(file)) && holds_inline_tests(file));
      if (!has_tests || is_helper || !batch) continue;
      std::string container = container_for(path(file), source_.family(file));
      if (seen_containers_.contains(container) || seen_containers_.contains(path(file)) ||
          is_ignored(file)) {
        continue;
      }
      TestRecord& test = mention_container(std::move(container), *batch).test;
      test.unseen = true;
      test.suite = "";
    }
  }

  [[nodiscard]] bool is_ignored(NodeId file) const { return rules_.ignore.matches(path(file)); }

  void number_tests() {
    std::vector<const Mention*> order;
    order.reserve(mentions_.size());
    for (const Mention& each : mentions_) order.push_back(&each);
    // Reports are nearly sorted already, which a merge sort profits from.
    std::ranges::stable_sort(order, {}, &Mention::key);

    table_.batch_tests.resize(batches_.size());
    table_.tests.reserve(order.size());
    const Mention* previous = nullptr;
    for (const Mention* each : order) {
      if (previous == nullptr || previous->key() != each->key()) table_.tests.push_back(each->test);
      previous = each;
      const auto id = static_cast<TestId>(table_.tests.size() - 1);
      combine(table_.tests[id].result, each->test.result);
      if (each->number != nullptr) *each->number = id;
      std::vector<TestId>& members = table_.batch_tests[each->test.batch];
      if (members.empty() || members.back() != id) members.push_back(id);
    }
  }

  [[nodiscard]] TestRange tests_in(std::string_view container) const {
    if (!seen_containers_.contains(container)) return {};
    const auto found = std::ranges::equal_range(
        table_.tests, container, {}, [](const TestRecord& test) { return container_of(test.id); });
    return {static_cast<TestId>(found.begin() - table_.tests.begin()),
            static_cast<uint32_t>(found.size())};
  }

  void attach_tests_to_nodes() {
    table_.own_tests.resize(source_.graph().links.size());
    for (NodeId file = 0; file < snapshot_.files.size(); ++file) {
      TestRange& own = table_.own_tests[file];
      own = tests_in(path(file));
      if (own.empty() && table_.test_matches[file] != TestMatch::no) {
        own = tests_in(container_for(path(file), source_.family(file)));
      }
    }
    for (const GoPackage& package : source_.go_packages()) {
      table_.own_tests[package.test_binary] = tests_in(package_container(package.folder));
    }
  }

  std::span<const Batch> batches_;
  const Snapshot& snapshot_;
  const SourceIndex& source_;
  const Rules& rules_;
  TestTable table_;
  std::deque<Mention> mentions_;
  tsl::robin_set<std::string_view, TextHash> seen_containers_;
  // By Family, an imported batch whose ids name files of that family.
  std::array<std::optional<uint32_t>, family_count> naming_batch_;
};

}  // namespace

TestTable make_test_table(std::span<const Batch> batches, std::span<const ResolvedLog> logs,
                          const Snapshot& snapshot, const SourceIndex& source, const Rules& rules) {
  return TableMaker(batches, snapshot, source, rules).make(logs);
}

bool has_unusual_test_names(const TestTable& table, const Snapshot& snapshot,
                            const SourceIndex& source) {
  std::vector<NodeId> settings;
  for (NodeId file = 0; file < snapshot.files.size(); ++file) {
    if (table.test_matches[file] == TestMatch::no && !table.own_tests[file].empty() &&
        source.graph().links[file].defines_tests) {
      return true;
    }
    const std::string& path = snapshot.files[file].path;
    if (source.family(file) == Family::none && snapshot.files[file].version.is_file() &&
        is_listed(name_of(path),
                  "pytest.ini .pytest.ini pytest.toml pyproject.toml setup.cfg tox.ini")) {
      settings.push_back(file);
    }
  }
  return std::ranges::any_of(source.contents(settings), [](const std::optional<std::string>& text) {
    return contains(text.value_or(""), "python_files");
  });
}

}  // namespace testsift
