#include "lib/rank/candidates.h"

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/interner.h"
#include "lib/base/lists.h"
#include "lib/source/facts.h"

namespace testsift::rank {
namespace {

class Lister {
 public:
  Lister(const Verdict& verdict, const ImpactMap& map, const Rules& rules)
      : verdict_(verdict), map_(map), rules_(rules), is_listed_(map.header().test_count) {
    for (const ChangeVerdict& change : verdict.changes) note_if_it_holds_tests(change);
  }

  Candidates list() {
    if (verdict_.runs_everything) add_whole_suites();
    for (const Pick& pick : verdict_.picks) add_pick(pick);
    std::ranges::stable_sort(found_, {}, [](const Found& each) {
      return std::pair(container_of(each.test.id), std::string_view(each.test.id));
    });
    Candidates listed;
    Interner groups;
    for (auto& [test, row] : found_) {
      row.file = groups.intern(container_of(test.id));
      row.function = groups.intern(without_parameters(test.id));
      listed.tests.push_back(std::move(test));
      listed.rows.push_back(std::move(row));
    }
    return listed;
  }

 private:
  struct Found {
    Candidate test;
    Row row;
  };
  struct ChangedContainer {
    Family family = Family::none;
    bool is_own = false;  // The branch changed it, and not only the drift.
    bool exists = false;
  };

  void note_if_it_holds_tests(const ChangeVerdict& change) {
    const std::string& path = change.reason.path;
    const Family family = family_of(path);
    const bool is_named_as_test = match_test_file(rules_, path, family) == TestMatch::by_name;
    if (!is_named_as_test && map_.tests_in(path).empty()) return;
    const std::string container = is_named_as_test ? container_for(path, family) : path;
    ChangedContainer& changed = changed_[container];
    changed.family = family;
    changed.is_own |= !change.is_drift && change.edit != EditKind::comments;
    changed.exists |= change.edit != EditKind::deleted || container != path;
  }

  [[nodiscard]] bool is_wanted(const SuiteList& suites) const {
    return !verdict_.only_suite || suites.empty() || holds(suites, *verdict_.only_suite);
  }

  [[nodiscard]] bool runs_whole(const SuiteList& suites) const {
    return suites.empty() || std::ranges::any_of(suites, [&](uint32_t suite) {
             return verdict_.suites.at(suite).runs_whole;
           });
  }

  // The verdict also has the suites that only the map names.
  [[nodiscard]] SuiteList suites_for(const TestRecord& record) const {
    const auto named = std::ranges::find(verdict_.suites, record.suite, &SuiteVerdict::name);
    if (named == verdict_.suites.end()) return suites_of(rules_, record);
    return {static_cast<uint32_t>(named - verdict_.suites.begin())};
  }

  Row* add(Candidate test) {
    const auto changed = changed_.find(container_of(test.id));
    test.file_has_changed = changed != changed_.end();
    if (!is_wanted(test.suites) || (test.file_has_changed && !changed->second.exists)) {
      return nullptr;
    }
    const bool is_own = test.file_has_changed && changed->second.is_own;
    Row& row = found_.emplace_back(Found{std::move(test)}).row;
    row[Signal::file_edited] = is_own ? 1 : 0;
    return &row;
  }

  void add_known(TestId id, const TestRecord& record, SuiteList suites) {
    if (is_listed_[id]) return;
    is_listed_[id] = true;
    const TestResult& result = record.result;
    Row* row = add({.id = std::string(record.id),
                    .test = id,
                    .suites = std::move(suites),
                    .reversal = result.reversal,
                    .is_timed = result.microseconds.has_value()});
    if (row == nullptr) return;
    row->microseconds = result.microseconds.value_or(0);
    // The id of a whole Rust binary stands in for tests that it may gain, and so may run none.
    const bool is_stand_in = record.family == Family::rust && name_in(record.id).empty() &&
                             !result.microseconds && (*row)[Signal::file_edited] == 0;
    (*row)[Signal::skipped] = result.outcome == Outcome::skipped || is_stand_in ? 1 : 0;
    (*row)[Signal::failing] = result.outcome == Outcome::failed ? 1 : 0;
  }

  void add_new(const std::string& id, SuiteList suites) {
    if (!new_ids_.insert(id).second) return;
    Row* row = add({.id = id, .suites = std::move(suites)});
    if (row != nullptr) (*row)[Signal::edited] = (*row)[Signal::file_edited];
  }

  // A changed file may hold tests that the map has not seen, unless the file itself is the test.
  void add_rest_of(const std::string& container, TestRange known, SuiteList suites) {
    if (known.empty() || (changed_.contains(container) && map_.test(known.first).id != container)) {
      add_new(container, std::move(suites));
    }
  }

  void add_whole_suites() {
    TestRecord previous;
    SuiteList suites;
    for (TestId id = 0; id < map_.header().test_count; ++id) {
      const TestRecord record = map_.test(id);
      if (container_of(record.id) != container_of(previous.id) || record.suite != previous.suite) {
        suites = suites_for(record);
      }
      previous = record;
      if (runs_whole(suites)) add_known(id, record, suites);
    }
    for (const auto& [container, changed] : changed_) {
      suites = suites_running(rules_, container, changed.family);
      if (runs_whole(suites)) add_rest_of(container, map_.tests_in(container), suites);
    }
  }

  const std::multimap<std::string_view, TestId>& tests_by_name(std::string_view container) {
    const auto [entry, is_new] = by_name_.try_emplace(container);
    const TestRange range = is_new ? map_.tests_in(container) : TestRange{};
    for (TestId id = range.first; id < range.end(); ++id) {
      for (const std::string_view name : names_for(map_.test(id).id))
        entry->second.emplace(name, id);
    }
    return entry->second;
  }

  void add_pick(const Pick& pick) {
    const std::string_view container = container_of(pick.id);
    const auto [first, last] = tests_by_name(container).equal_range(pick.id);
    for (auto known = first; known != last; ++known) {
      const TestRecord record = map_.test(known->second);
      add_known(known->second, record, record.suite.empty() ? pick.suites : suites_for(record));
    }
    if (container == pick.id) {
      add_rest_of(pick.id, map_.tests_in(container), pick.suites);
    } else if (first == last) {
      add_new(pick.id, pick.suites);
    }
  }

  const Verdict& verdict_;
  const ImpactMap& map_;
  const Rules& rules_;
  std::map<std::string, ChangedContainer, std::less<>> changed_;
  std::map<std::string_view, std::multimap<std::string_view, TestId>> by_name_;  // By container.
  std::vector<bool> is_listed_;
  std::set<std::string> new_ids_;
  std::vector<Found> found_;
};

}  // namespace

std::array<std::string_view, 3> names_for(std::string_view id) {
  return {id, without_parameters(id), container_of(id)};
}

Candidates list_candidates(const Verdict& verdict, const ImpactMap& map, const Rules& rules) {
  return Lister(verdict, map, rules).list();
}

}  // namespace testsift::rank
