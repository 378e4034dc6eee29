#include "lib/shards/list_share.h"

#include <algorithm>
#include <array>

#include "lib/base/lists.h"
#include "lib/shards/ownership.h"
#include "lib/shards/task_list.h"

namespace testsift {
namespace {

Part::Ids ids_of(const std::vector<Pick>& picks) {
  Part::Ids ids;
  for (const Pick& pick : picks) ids.insert(pick.id);
  return ids;
}

bool is_in_scope(const KnownTest& test, const Basis& basis) {
  return !basis.only_suite || test.suites.empty() || holds(test.suites, *basis.only_suite);
}

class ListSharer {
 public:
  ListSharer(const Basis& basis, const Driver* runner)
      : basis_(basis), runner_(runner), selected_(ids_of(basis.verdict.picks)) {}

  [[nodiscard]] Lineage lineage_of(std::string_view id) const {
    const std::string container(container_of(id));
    if (selected_.contains(container)) return {container, container, container};
    if (selected_.contains(without_parameters(id))) id = without_parameters(id);
    const std::string unit(runner_ != nullptr ? runner_->function_of(runner_->unit_of(id)) : id);
    return {container, unit, unit};
  }

  [[nodiscard]] std::vector<Task> tasks() const {
    TaskList list;
    Part::Ids units;
    for (const std::string& id : selected_) {
      list.add_unknown(lineage_of(id));
      units.insert(lineage_of(id).back());
    }
    for (const KnownTest& test : basis_.tests) {
      if (is_in_scope(test, basis_)) list.add_test(lineage_of(test.id), test.microseconds);
    }
    return list.finish(0, [&](const Lineage& lineage) { return units.contains(lineage.back()); });
  }

 private:
  const Basis& basis_;
  const Driver* runner_;
  Part::Ids selected_;
};

void drop_repeats(std::vector<Pick>& picks) {
  std::ranges::stable_sort(picks, {}, &Pick::id);
  picks.erase(std::ranges::unique(picks, {}, &Pick::id).begin(), picks.end());
  const Part::Ids ids = ids_of(picks);
  std::erase_if(picks, [&](const Pick& pick) {
    return pick.id != container_of(pick.id) && ids.contains(container_of(pick.id));
  });
}

void recount(Verdict& verdict, const Basis& basis) {
  const Part::Ids share = ids_of(verdict.picks);
  Part::Ids unknown = share;
  verdict.selected = 0;
  verdict.selected_microseconds = 0;
  for (const KnownTest& test : basis.tests) {
    const std::array names = {test.id, std::string(without_parameters(test.id)),
                              std::string(container_of(test.id))};
    const auto is_listed = [&](const std::string& name) { return share.contains(name); };
    if (!is_in_scope(test, basis) || std::ranges::none_of(names, is_listed)) continue;
    for (const std::string& name : names) unknown.erase(name);
    ++verdict.selected;
    verdict.selected_microseconds += test.microseconds.value_or(0);
  }
  verdict.selected = std::min(verdict.selected + unknown.size(), verdict.total);
}

}  // namespace

void keep_share(Verdict& verdict, const Basis& basis, Shard shard, const Driver* runner) {
  const ListSharer sharer(basis, runner);
  const std::vector<Task> tasks = sharer.tasks();
  const Ownership ownership(tasks, deal(tasks, shard.count), 0);
  // This job may have widened some tests to their file, and other jobs not. They count on it still.
  append(verdict.picks, basis.verdict.picks);
  std::erase_if(verdict.picks, [&](const Pick& pick) {
    return ownership.keeper_of(sharer.lineage_of(pick.id)) != shard.index;
  });
  drop_repeats(verdict.picks);
  recount(verdict, basis);
}

}  // namespace testsift
