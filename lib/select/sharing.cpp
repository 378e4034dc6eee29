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

}  // namespace

SharingFindings find_sharing(const ImpactMap& map, const ReachFinder& finder, NodeId file,
                             std::span<const Function> edited, std::span<const TestId> runners) {
  LineSet shared_lines;
  shared_lines.add_packed(map.lines(file).shared);
  for (const Function& function : edited) {
    if (!shared_lines.overlaps(function.body)) continue;
    return {fmt::format("{} ran outside any test, or in set-up", function.name)};
  }
  const auto is_isolated = [&](uint32_t batch) { return map.header().batches.at(batch).isolated; };
  if (std::ranges::all_of(map.node(file).measured_by, is_isolated)) return {};

  SharingFindings findings;
  std::vector<NodeId> ran_beside;
  for (const TestId test : runners) {
    for (const Sharer& sharer : map.sharers(test)) {
      (sharer.calls_given_code ? findings.keepers : ran_beside).push_back(sharer.file);
    }
  }
  sort_distinct(findings.keepers);
  sort_distinct(ran_beside);

  const auto signed_function = std::ranges::find_if(
      edited, [](const Function& function) { return function.sharing != Sharing::none; });
  if (signed_function != edited.end()) {
    findings.cause =
        fmt::format("{} {}", signed_function->name, describe(signed_function->sharing));
    return findings;
  }
  if (runners.empty()) return findings;

  for (const Function& function : edited) {
    const std::string_view name =
        std::string_view(function.name).substr(function.name.rfind('.') + 1);
    if (const std::optional<NodeId> holder = finder.importer_handing(file, name)) {
      findings.cause = fmt::format("{} hands {} to code that may keep its results",
                                   map.path(*holder), function.name);
      return findings;
    }
  }

  std::vector<NodeId> callers = finder.importers_among(file, ran_beside);
  append(callers, findings.keepers);
  if (!callers.empty()) {
    findings.cause =
        fmt::format("code in {} that keeps its results may have called it", map.path(callers[0]));
    return findings;
  }
  for (const NodeId keeper : finder.importers_among(file, map.header().unmeasured_sharers)) {
    if (may_have_called(map, keeper, runners)) findings.keepers.push_back(keeper);
  }
  return findings;
}

}  // namespace testsift
