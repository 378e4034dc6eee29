#include "lib/select/reach.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "lib/base/lists.h"

namespace testsift {

void Haul::add(TestId test, uint32_t step) {
  if (has(test)) return;
  has_test_[test] = true;
  ++count_;
  hits.push_back({{test, 1}, false, step});
}

void Haul::add_all(std::span<const TestId> tests, uint32_t step) {
  for (const TestId test : tests) add(test, step);
}

void Haul::add_whole(TestRange tests, uint32_t step) {
  if (tests.empty()) return;
  for (TestId test = tests.first; test < tests.end(); ++test) {
    if (!has(test)) ++count_;
    has_test_[test] = true;
  }
  hits.push_back({tests, true, step});
}

void Haul::absorb(Haul other) {
  const auto moved = [&, first = steps.size()](uint32_t step) -> uint32_t {
    return step == direct ? direct : step + first;
  };
  for (const Step step : other.steps) steps.push_back({step.node, moved(step.from)});
  for (const Hit& hit : other.hits) {
    hit.is_whole ? add_whole(hit.tests, moved(hit.step)) : add(hit.tests.first, moved(hit.step));
  }
  append(new_containers, other.new_containers);
  append(files_to_load, other.files_to_load);
  functions.merge(other.functions);
  gone_functions.merge(other.gone_functions);
}

void ReachFinder::walk(NodeId start, Trust trust, std::vector<bool>& seen,
                       std::vector<Haul::Step>& steps, const Visitor& visit, Extent extent) const {
  const auto enqueue = [&](NodeId node, uint32_t from) {
    if (seen.at(node)) return;
    seen[node] = true;
    steps.push_back({node, from});
  };
  // Where the walk first met each family. Its wildcard importers come last, after every sure chain.
  std::array<std::optional<uint32_t>, family_count> first_met;
  std::vector<Family> unguessed;

  auto step = static_cast<uint32_t>(steps.size());
  for (enqueue(start, Haul::direct); step < steps.size(); ++step) {
    const NodeId node = steps[step].node;
    const NodeRecord record = map_->node(node);
    if (!visit(step, node, record)) return;
    const bool goes_on = !ends_at(node, record, extent);
    for (const NodeId importer : goes_on ? map_->importers(node) : std::vector<NodeId>{}) {
      if (trust != Trust::imports || !std::ranges::binary_search(record.mentioned_by, importer)) {
        enqueue(importer, step);
      }
    }

    std::optional<uint32_t>& met = first_met.at(static_cast<size_t>(record.family));
    if (trust == Trust::wildcards && !met && record.test_match != TestMatch::by_name) {
      met = step;
      unguessed.push_back(record.family);
    }
    for (; step + 1 == steps.size() && !unguessed.empty(); unguessed.pop_back()) {
      for (const NodeId importer : map_->wildcard(unguessed.back()).importers) {
        enqueue(importer, *first_met[static_cast<size_t>(unguessed.back())]);
      }
    }
  }
}

void ReachFinder::for_each_importer(
    NodeId file, std::vector<bool>& seen,
    const std::function<void(NodeId, const NodeRecord&)>& visit) const {
  std::vector<Haul::Step> steps;
  walk(file, Trust::wildcards, seen, steps, [&](uint32_t, NodeId node, const NodeRecord& record) {
    visit(node, record);
    return true;
  });
}

bool ReachFinder::has_recording_of(Family family) const {
  return std::ranges::any_of(map_->header().batches, [&](const Batch& batch) {
    const auto known =
        std::ranges::find(rules_->conventions, batch.runner, &TestConvention::runner);
    return batch.origin == Origin::recorded && known != rules_->conventions.end() &&
           known->family == family;
  });
}

std::optional<std::string> ReachFinder::gap_at(NodeId node, const NodeRecord& record) const {
  if ((record.touched_outside & Touches::opened) != 0) {
    return fmt::format("{} was read outside any test", map_->path(node));
  }
  if (!record.own_tests.empty() || record.touched_by_tests != 0) return std::nullopt;
  if (record.may_hold_unknown_tests && !has_recording_of(record.family) &&
      !rules_->ignore.matches(map_->path(node))) {
    return fmt::format("{} defines tests, but is not listed under a suite's \"tests\"",
                       map_->path(node));
  }
  if (record.test_match == TestMatch::no && record.touched_outside == 0) return std::nullopt;

  const bool has_importers = !map_->importers(node).empty();
  if (record.test_match == TestMatch::no) {
    // A plug-in or a settings module: it ran for the tests, and no import says for which.
    const bool is_explained = has_importers || (record.touched_outside & Touches::used) == 0 ||
                              !map_->wildcard(record.family).importers.empty();
    if (is_explained) return std::nullopt;
    return fmt::format("{} ran outside any test, and nothing imports it", map_->path(node));
  }
  const bool is_helper = record.test_match == TestMatch::by_folder && has_importers;
  if (is_helper || has_recording_of(record.family) ||
      map_->header().is_in_imports_scope(map_->path(node)) ||
      rules_->ignore.matches(map_->path(node))) {
    return std::nullopt;
  }
  return fmt::format("no test id is tied to the test file {}", map_->path(node));
}

bool ReachFinder::ends_at(NodeId node, const NodeRecord& record, Extent extent) const {
  if (extent == Extent::lazy_importers) return was_loaded_before_tests(node, record);
  return extent == Extent::callers && !map_->is_file(node) &&
         map_->path(node).starts_with(membership_hub);
}

bool ReachFinder::was_loaded_before_tests(NodeId file, const NodeRecord& record) const {
  if ((record.touched_outside & Touches::lines) == 0) return false;
  // Lines that ran in a test's set-up are shared too, but are that test's own as well.
  const LineEvidence evidence = map_->lines(file);
  const LineSet shared = LineSet::unpacked(evidence.shared);
  const uint32_t first = shared.list().at(0);
  return evidence.tests_that_ran(LineSet(LineRange{first, first})).empty();
}

std::optional<std::string> ReachFinder::add_reach(NodeId file, Haul& haul) {
  std::vector<bool> fresh(walked_ ? 0 : map_->header().node_count);
  return gather(file, walked_ ? *walked_ : fresh, Extent::all, haul);
}

std::optional<std::string> ReachFinder::add_lazy_importers(NodeId file, Haul& haul) const {
  std::vector<bool> seen(map_->header().node_count);
  return gather(file, seen, Extent::lazy_importers, haul);
}

std::optional<std::string> ReachFinder::gather(NodeId file, std::vector<bool>& seen, Extent extent,
                                               Haul& haul) const {
  std::optional<std::string> gap;
  std::array<bool, family_count> has_module_of{};
  walk(
      file, Trust::wildcards, seen, haul.steps,
      [&](uint32_t step, NodeId node, const NodeRecord& record) {
        haul.add_whole(record.own_tests, step);
        if (record.touched_by_tests != 0) {
          map_->for_each_toucher(node, [&](TestId test, uint8_t) { haul.add(test, step); });
        }
        has_module_of.at(static_cast<size_t>(record.family)) |=
            record.test_match != TestMatch::by_name;
        if (!gap) gap = gap_at(node, record);
        return true;
      },
      extent);
  // Coverage does not show a computed import of a module that is already loaded.
  for (uint8_t family = 0; family < family_count; ++family) {
    if (has_module_of[family]) haul.add_all(map_->wildcard(static_cast<Family>(family)).tests);
  }
  return gap;
}

void ReachFinder::add_reach_among(NodeId file, const std::vector<bool>& tests, Haul& haul) const {
  const auto is_wanted = [&](TestId test) { return tests.at(test); };
  std::vector<bool> seen(map_->header().node_count);
  walk(file, Trust::wildcards, seen, haul.steps,
       [&](uint32_t step, NodeId node, const NodeRecord& record) {
         if (std::ranges::any_of(std::views::iota(record.own_tests.first, record.own_tests.end()),
                                 is_wanted)) {
           haul.add_whole(record.own_tests, step);
         }
         if (record.touched_by_tests == 0) return true;
         map_->for_each_toucher(node, [&](TestId test, uint8_t) {
           if (is_wanted(test)) haul.add(test, step);
         });
         return true;
       });
}

bool ReachFinder::leads_to_a_test(NodeId file, Trust trust) const {
  bool found = false;
  std::vector<bool> seen(map_->header().node_count);
  std::vector<Haul::Step> steps;
  walk(file, trust, seen, steps, [&](uint32_t, NodeId, const NodeRecord& record) {
    found = !record.own_tests.empty() || record.touched_by_tests != 0 ||
            (record.touched_outside & Touches::opened) != 0;
    return !found;
  });
  return found;
}

std::vector<NodeId> ReachFinder::importers_among(NodeId file,
                                                 std::span<const NodeId> candidates) const {
  std::vector<NodeId> found;
  if (candidates.empty()) return found;
  std::vector<bool> seen(map_->header().node_count);
  std::vector<Haul::Step> steps;
  walk(
      file, Trust::wildcards, seen, steps,
      [&](uint32_t, NodeId node, const NodeRecord&) {
        if (std::ranges::binary_search(candidates, node)) found.push_back(node);
        return found.size() < candidates.size();
      },
      Extent::callers);
  return found;
}

std::optional<NodeId> ReachFinder::importer_handing(NodeId file, std::string_view name) const {
  const uint64_t bits = name_bits(name);
  std::optional<NodeId> found;
  std::vector<bool> seen(map_->header().node_count);
  std::vector<Haul::Step> steps;
  walk(file, Trust::wildcards, seen, steps, [&](uint32_t, NodeId node, const NodeRecord& record) {
    if ((record.handed_bits & bits) == bits && holds(map_->outline(node).handed_names, name)) {
      found = node;
    }
    return !found;
  });
  return found;
}

}  // namespace testsift
