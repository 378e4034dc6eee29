#include "lib/shards/run_share.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/runners/drivers.h"
#include "lib/shards/ownership.h"
#include "lib/shards/task_list.h"
#include "lib/suites/side_by_side.h"

namespace testsift {
namespace {

Lineage lineage_of(std::string_view id, const Driver* driver) {
  const std::string_view unit = driver != nullptr ? driver->unit_of(id) : id;
  const std::string_view function = driver != nullptr ? driver->function_of(unit) : unit;
  return {std::string(container_of(id)), std::string(function), std::string(unit)};
}

// Adds the selected ids to the list, as some may be new.
std::vector<Task> finish(TaskList list, uint32_t suite, const std::optional<Part>& selected,
                         const Driver* driver) {
  if (!selected || !selected->only) {
    return list.finish(suite, [&](const Lineage&) { return selected.has_value(); });
  }
  Part::Ids units;
  for (const std::string& id : *selected->only) {
    const Lineage lineage = lineage_of(id, driver);
    list.add_unknown(lineage);
    units.insert(lineage.back());
  }
  return list.finish(suite, [&](const Lineage& lineage) {
    return std::ranges::any_of(lineage, [&](const std::string& id) { return units.contains(id); });
  });
}

std::vector<Task> tasks_of_suite(const Basis& basis, uint32_t index, const Plan& selected) {
  const Suite& suite = basis.rules.suites[index];
  const Driver* driver = find_driver(suite.runner);
  TaskList list;
  for (const KnownTest& test : basis.tests) {
    if (holds(test.suites, index)) list.add_test(lineage_of(test.id, driver), test.microseconds);
  }
  if (driver != nullptr && driver->takes_test_files && suite.list.empty()) {
    for (const std::string& file : job_for(basis.tracked, basis.rules, suite).test_files) {
      list.add_unknown(lineage_of(container_for(file, suite.family), driver));
    }
  }
  return finish(std::move(list), index, selected.parts[index], driver);
}

// `run` cannot start these, but a matrix for `select --shard` must make room for them.
std::vector<Task> tasks_of_no_suite(const Basis& basis, const Plan& selected) {
  TaskList list;
  for (const KnownTest& test : basis.tests) {
    if (test.suites.empty()) list.add_test(lineage_of(test.id, nullptr), test.microseconds);
  }
  Part part;
  if (!basis.verdict.runs_everything) {
    part.only.emplace(selected.orphans.begin(), selected.orphans.end());
  }
  return finish(std::move(list), basis.rules.suites.size(), part, nullptr);
}

}  // namespace

std::vector<Task> tasks_to_run(const Basis& basis) {
  const Plan selected = plan_for(basis.verdict, basis.rules);
  const size_t suite_count = basis.rules.suites.size();
  // A name that only the map knows stands for tests of no suite.
  const auto is_wanted = [&](size_t suite) {
    return std::min<size_t>(basis.only_suite.value_or(suite), suite_count) == suite;
  };
  std::vector<Task> tasks;
  for (uint32_t suite = 0; suite < suite_count; ++suite) {
    if (is_wanted(suite)) append(tasks, tasks_of_suite(basis, suite, selected));
  }
  if (is_wanted(suite_count)) append(tasks, tasks_of_no_suite(basis, selected));
  return tasks;
}

Plan share_of(Plan plan, const Basis& basis, Shard shard) {
  const std::vector<Task> tasks = tasks_to_run(basis);
  const Deal dealt = deal(tasks, shard.count);
  for (uint32_t suite = 0; suite < plan.parts.size(); ++suite) {
    std::optional<Part>& part = plan.parts[suite];
    if (!part) continue;
    const Ownership ownership(tasks, dealt, suite);
    if (!part->only) {
      part = ownership.share_of_all(shard);
      continue;
    }
    const Driver* driver = find_driver(basis.rules.suites[suite].runner);
    std::vector<Lineage> wanted;
    for (const std::string& id : *part->only) wanted.push_back(lineage_of(id, driver));
    part = ownership.share_of(wanted, shard.index);
  }
  return plan;
}

}  // namespace testsift
