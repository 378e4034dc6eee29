#include "lib/select/selection.h"

#include <algorithm>

#include "lib/base/lists.h"

namespace testsift {
namespace {

// A test that two suites run, or that a container already stands for, is listed once.
void unite_equal_ids(std::vector<Pick>& picks) {
  std::ranges::stable_sort(picks, {}, &Pick::id);
  std::vector<Pick> united;
  for (Pick& pick : picks) {
    if (united.empty() || united.back().id != pick.id) {
      united.push_back(std::move(pick));
      continue;
    }
    Pick& first = united.back();
    if (first.runner != pick.runner) first.runner.clear();
    if (pick.suites.empty()) first.suites.clear();
    if (!first.suites.empty()) append(first.suites, pick.suites);
    sort_distinct(first.suites);
  }
  picks = std::move(united);
}

}  // namespace

void Selection::add(const Haul& haul, Code code, Family family_of_new_containers) {
  for (const Haul::Hit& hit : haul.hits) {
    if (hit.is_whole) whole_containers_.insert(hit.tests.first);
    for (TestId test = hit.tests.first; test < hit.tests.end(); ++test) {
      if (!codes_[test]) codes_[test] = code;
    }
  }
  for (const std::string& container : haul.new_containers) {
    new_containers_.try_emplace(container, NewContainer{code, family_of_new_containers});
  }
  whole_functions_.insert(haul.functions.begin(), haul.functions.end());
  deleted_.insert(haul.gone_functions.begin(), haul.gone_functions.end());
  append(files_to_load_, haul.files_to_load);
}

bool Selection::is_gone(std::string_view id) const {
  return deleted_.contains(container_of(id)) || deleted_.contains(without_parameters(id));
}

void Selection::add_files_of_order_bound_tests() {
  for (TestId id = 0; id < codes_.size(); ++id) {
    const std::optional<Code> code = codes_[id];
    if (!code) continue;
    const TestRecord test = map_->test(id);
    if (test.result.reversal != Reversal::other_outcome || !test.names_container) continue;
    Haul file(codes_.size());
    file.add_whole(map_->tests_in(container_of(test.id)));
    add(file, *code);
  }
}

size_t Selection::add_load_checks() {
  size_t count = 0;
  for (const TestRange file : files_to_load_) {
    const std::string_view container = container_of(map_->test(file.first).id);
    const auto added = new_containers_.lower_bound(std::string(container) + "::");
    bool is_loaded = whole_containers_.contains(file.first) ||
                     (added != new_containers_.end() && container_of(added->first) == container);
    std::optional<TestId> first;
    for (TestId test = file.first; test < file.end() && !is_loaded; ++test) {
      if ((first && !codes_[test]) || is_gone(map_->test(test).id)) continue;
      is_loaded = codes_[test].has_value();
      first = test;
    }
    if (is_loaded || !first) continue;
    codes_[*first] = Code::load_check;
    ++count;
  }
  return count;
}

std::string Selection::runner_of(const SuiteList& suites, std::string_view measured_by) const {
  if (suites.empty()) return std::string(measured_by);
  const std::string& runner = rules_->suites[suites[0]].runner;
  const auto is_same = [&](uint32_t suite) { return rules_->suites[suite].runner == runner; };
  return runner != "generic" && std::ranges::all_of(suites, is_same) ? runner
                                                                     : std::string(measured_by);
}

void Selection::list(std::optional<uint32_t> only_suite, Verdict& verdict) const {
  const auto is_wanted = [&](const SuiteList& suites) {
    return !only_suite || suites.empty() || holds(suites, *only_suite);
  };
  std::optional<std::string_view> whole_container;
  TestRecord previous;
  SuiteList suites;
  for (TestId id = 0; id < codes_.size(); ++id) {
    if (!codes_[id]) continue;
    const TestRecord test = map_->test(id);
    const std::string_view container = container_of(test.id);
    const bool is_alike = container == container_of(previous.id) && test.suite == previous.suite;
    previous = test;
    if (!is_alike) suites = suites_of(*rules_, test);
    const bool starts_whole =
        whole_containers_.contains(id) || (test.names_container && test.id == container);
    if (starts_whole) whole_container = container;
    if (!is_wanted(suites)) continue;
    const bool is_whole = container == whole_container;
    if (is_whole ? deleted_.contains(container) : is_gone(test.id)) {
      --verdict.total;
      continue;
    }

    ++verdict.selected;
    verdict.selected_microseconds += test.result.microseconds.value_or(0);
    if (is_whole && is_alike && !starts_whole) continue;
    const std::string_view function = without_parameters(test.id);
    const std::string_view part = whole_functions_.contains(function) ? function : test.id;
    verdict.picks.push_back(
        {std::string(is_whole ? container : part), *codes_[id], test.family, test.names_container,
         runner_of(suites, map_->header().batches.at(test.batch).runner), suites});
  }
  for (const auto& [id, added] : new_containers_) {
    const std::string_view container = container_of(id);
    const bool is_in_whole_file =
        id != container && whole_containers_.contains(map_->tests_in(container).first);
    suites = suites_running(*rules_, container, added.family);
    if (deleted_.contains(container) || !is_wanted(suites)) continue;
    ++verdict.selected;
    ++verdict.total;
    if (is_in_whole_file) continue;
    verdict.picks.push_back({id, added.code, added.family, true, runner_of(suites, ""), suites});
  }
  unite_equal_ids(verdict.picks);
}

std::vector<Route> routes_of(const Haul& haul, const std::string& path, const ImpactMap& map) {
  std::set<std::string_view> whole;
  for (const Haul::Hit& hit : haul.hits) {
    if (hit.is_whole) whole.insert(container_of(map.test(hit.tests.first).id));
  }
  std::map<std::vector<std::string>, std::vector<std::string>> by_chain;
  if (!haul.new_containers.empty()) by_chain[{path}] = haul.new_containers;

  std::set<std::string_view> listed;
  std::map<uint32_t, std::vector<std::string>> by_step;
  for (const Haul::Hit& hit : haul.hits) {
    const std::string_view id = map.test(hit.tests.first).id;
    const bool is_news =
        hit.is_whole ? listed.insert(container_of(id)).second : !whole.contains(container_of(id));
    if (is_news) by_step[hit.step].emplace_back(hit.is_whole ? container_of(id) : id);
  }
  for (const auto& [last_step, tests] : by_step) {
    std::vector<std::string> chain;
    for (uint32_t step = last_step; step != Haul::direct; step = haul.steps[step].from) {
      chain.emplace_back(map.path(haul.steps[step].node));
    }
    if (chain.empty() || chain.back() != path) chain.push_back(path);
    std::ranges::reverse(chain);
    append(by_chain[chain], tests);
  }
  std::vector<Route> routes;
  for (auto& [chain, tests] : by_chain) {
    sort_distinct(tests);
    routes.push_back({chain, std::move(tests)});
  }
  return routes;
}

}  // namespace testsift
