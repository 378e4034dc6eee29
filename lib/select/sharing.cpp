#include "lib/select/sharing.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/lists.h"

namespace testsift {
namespace {

std::string_view describe(Sharing sharing) {
  switch (sharing) {
    case Sharing::cached:
      return "caches its result";
    case Sharing::fixture:
      return "sets up several tests";
    case Sharing::initialiser:
      return "runs at start-up";
    case Sharing::writes_state:
    case Sharing::none:
      break;
  }
  return "writes to state that outlives it";
}

// A test file without line evidence can have kept the work only if one of its tests did the work.
bool may_have_called(const ImpactMap& map, NodeId keeper, std::span<const TestId> runners) {
  const NodeRecord record = map.node(keeper);
  const TestRange own = record.own_tests;
  if (own.empty() || !map.importers(keeper).empty()) return true;
  return std::ranges::any_of(runners,
                             [&](TestId test) { return own.first <= test && test < own.end(); });
}

// The sharing code that ran in the same tests as the edited functions, and can call them.
std::vector<Sharer> possible_callers(const ImpactMap& map, const ReachFinder& finder, NodeId file,
                                     std::span<const TestId> runners) {
  std::vector<Sharer> sharers;
  for (const TestId test : runners) append(sharers, map.sharers(test));
  sort_distinct(sharers);
  std::vector<NodeId> files;
  for (const Sharer& sharer : sharers) {
    if (!sharer.calls_given_code) files.push_back(sharer.file);
  }
  sort_distinct(files);
  std::vector<NodeId> importers = finder.importers_among(file, files);
  std::ranges::sort(importers);
  std::erase_if(sharers, [&](const Sharer& sharer) {
    return !sharer.calls_given_code && !std::ranges::binary_search(importers, sharer.file);
  });
  return sharers;
}

void sort_by_reuse(std::span<const Sharer> sharers, const ImpactMap& map,
                   SharingFindings& findings) {
  for (const Sharer& sharer : sharers) {
    if (sharer.reuse == Sharer::Reuse::by_importers) {
      findings.lazy_modules.push_back(sharer.file);
    } else if (sharer.reuse == Sharer::Reuse::by_callers) {
      const Function keeper = map.outline(sharer.file).functions.at(sharer.function);
      append(findings.reusers, map.lines(sharer.file).tests_that_ran(LineSet(keeper.body)));
      findings.reused_function =
          fmt::format("such as {} in {}", keeper.name, map.path(sharer.file));
    } else if (map.node(sharer.file).test_match == TestMatch::by_name) {
      findings.keepers.push_back(sharer.file);
    } else {
      if (sharer.calls_given_code) findings.keepers.push_back(sharer.file);
      findings.cause = fmt::format("code in {} that keeps its results may have called it",
                                   map.path(sharer.file));
    }
  }
  sort_distinct(findings.keepers);
}

std::optional<std::string> find_run_outside_tests(const LineEvidence& evidence,
                                                  std::span<const Function> edited) {
  const LineSet shared_lines = LineSet::unpacked(evidence.shared);
  for (const Function& function : edited) {
    if (shared_lines.overlaps(function.body)) {
      return fmt::format("{} ran outside any test, or in set-up", function.name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_sign(std::span<const Function> edited) {
  for (const Function& function : edited) {
    if (function.sharing != Sharing::none) {
      return fmt::format("{} {}", function.name, describe(function.sharing));
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_handing(const ImpactMap& map, const ReachFinder& finder,
                                        NodeId file, std::span<const Function> edited) {
  for (const Function& function : edited) {
    const std::string_view name =
        std::string_view(function.name).substr(function.name.rfind('.') + 1);
    if (const std::optional<NodeId> holder = finder.importer_handing(file, name)) {
      return fmt::format("{} hands {} to code that may keep its results", map.path(*holder),
                         function.name);
    }
  }
  return std::nullopt;
}

}  // namespace

SharingFindings find_sharing(const ImpactMap& map, const ReachFinder& finder, NodeId file,
                             std::span<const Function> edited, std::span<const TestId> runners) {
  SharingFindings findings;
  const auto is_isolated = [&](uint32_t batch) { return map.header().batches.at(batch).isolated; };
  const bool may_pass_on = !std::ranges::all_of(map.node(file).measured_by, is_isolated);
  // Code that is given the function may lie outside the file's reach, so it counts in any case.
  if (may_pass_on) sort_by_reuse(possible_callers(map, finder, file, runners), map, findings);

  std::optional<std::string> cause = find_run_outside_tests(map.lines(file), edited);
  if (!cause && may_pass_on) cause = find_sign(edited);
  if (!cause && may_pass_on && !runners.empty()) cause = find_handing(map, finder, file, edited);
  if (cause) findings.cause = std::move(cause);
  if (findings.cause || !may_pass_on || runners.empty()) return findings;

  for (const NodeId keeper : finder.importers_among(file, map.header().unmeasured_sharers)) {
    if (may_have_called(map, keeper, runners)) findings.keepers.push_back(keeper);
  }
  return findings;
}

}  // namespace testsift
