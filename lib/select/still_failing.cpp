#include "lib/select/still_failing.h"

#include <map>

#include "lib/select/selection.h"

namespace testsift {
namespace {

// A file or package that holds failed tests.
class Container {
 public:
  Container(std::string_view name, const ImpactMap& map)
      : name_(name), map_(&map), tests_(map.tests_in(name)) {}

  // Returns how many of them are covered.
  size_t add(std::span<const FailedTest* const> failed, const Change* change, bool rust_has_changed,
             Selection& selection) const {
    const TestRecord first = tests_.empty() ? TestRecord{} : map_->test(tests_.first);
    // A Rust binary's tests are spread over its modules.
    const bool may_have_changed =
        first.names_container &&
        (change != nullptr || (first.family == Family::rust && rust_has_changed));
    const bool can_run_whole = first.names_container || (tests_.empty() && change != nullptr);
    const std::multimap<std::string_view, TestId> known = tests_by_id();

    Haul haul(map_->header().test_count);
    size_t covered = 0;
    bool runs_whole = false;
    for (const FailedTest* test : failed) {
      const auto [begin, end] = known.equal_range(test->id);
      if ((begin != end && !may_have_changed) || selection.has_function_of(test->id)) {
        for (auto entry = begin; entry != end; ++entry) haul.add(entry->second);
        ++covered;
      } else if (can_run_whole && (begin != end || !test->seems_gone)) {
        runs_whole = true;
        ++covered;
      }
    }
    if (runs_whole && tests_.empty()) haul.new_containers.emplace_back(name_);
    if (runs_whole && !tests_.empty()) haul.add_whole(tests_);
    selection.add(haul, Code::still_failing, change != nullptr ? change->family : Family::none);
    return covered;
  }

 private:
  [[nodiscard]] std::multimap<std::string_view, TestId> tests_by_id() const {
    std::multimap<std::string_view, TestId> ids;
    for (TestId test = tests_.first; test < tests_.end(); ++test) {
      ids.emplace(map_->test(test).id, test);
    }
    return ids;
  }

  std::string_view name_;
  const ImpactMap* map_;
  TestRange tests_;
};

}  // namespace

size_t add_still_failing(std::span<const FailedTest> tests, std::span<const Change> changes,
                         const ImpactMap& map, Selection& selection) {
  if (tests.empty()) return 0;
  std::map<std::string, const Change*, std::less<>> changed;
  bool rust_has_changed = false;
  for (const Change& change : changes) {
    rust_has_changed |= change.family == Family::rust;
    if (change.family == Family::go && !change.path.ends_with("_test.go")) continue;
    changed.emplace(container_for(change.path, change.family), &change);
  }
  std::map<std::string_view, std::vector<const FailedTest*>> by_container;
  for (const FailedTest& test : tests) {
    if (!selection.is_gone(test.id)) by_container[container_of(test.id)].push_back(&test);
  }

  size_t covered = 0;
  for (const auto& [name, failed] : by_container) {
    const auto change = changed.find(name);
    covered += Container(name, map).add(failed, change == changed.end() ? nullptr : change->second,
                                        rust_has_changed, selection);
  }
  return covered;
}

}  // namespace testsift
