#include "lib/inspect/explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/suggest.h"

namespace testsift {
namespace {

// Whether running `wide` runs the test `id`.
bool stands_for(std::string_view wide, std::string_view id) {
  if (!id.starts_with(wide)) return false;
  const std::string_view rest = id.substr(wide.size());
  return rest.empty() || rest.starts_with("::") || rest.starts_with('[');
}

[[noreturn]] void no_such_test(const ImpactMap& map, const std::string& id) {
  std::vector<std::string> ids;
  const TestRange neighbours = map.tests_in(container_of(id));
  const TestRange searched =
      neighbours.empty() ? TestRange{0, map.header().test_count} : neighbours;
  for (TestId test = searched.first; test < searched.end(); ++test)
    ids.emplace_back(map.test(test).id);
  throw Failure(
      fmt::format("the map has no test {}", id),
      ids.empty() ? "build the map again" : fmt::format("did you mean {}?", nearest_name(id, ids)));
}

std::vector<TestExplanation::Cause> causes_of(const std::string& id, const Verdict& verdict) {
  const auto overlaps = [&](std::string_view other) {
    return stands_for(other, id) || stands_for(id, other);
  };
  std::vector<TestExplanation::Cause> causes;
  for (const Reason& reason : verdict.reasons) {
    if (runs_whole(reason.code)) causes.push_back({reason});
  }
  for (const ChangeVerdict& change : verdict.changes) {
    const auto route = std::ranges::find_if(change.routes, [&](const Route& each) {
      return std::ranges::any_of(each.tests, overlaps);
    });
    if (route != change.routes.end() && !runs_whole(change.reason.code)) {
      causes.push_back({change.reason, change.edit, route->chain});
    }
  }
  const auto pick = std::ranges::find_if(verdict.picks, overlaps, &Pick::id);
  if (causes.empty() && pick != verdict.picks.end()) causes.push_back({{pick->code}});
  return causes;
}

}  // namespace

std::string_view describe_touches(uint8_t touches) {
  if ((touches & (Touches::lines | Touches::lineless)) != 0) return "ran";
  return (touches & Touches::opened) != 0 ? "opened" : "loaded";
}

FileExplanation explain_file(const ImpactMap& map, const std::string& path) {
  const std::optional<NodeId> file = map.find_file(path);
  FileExplanation explanation{.path = path, .is_mapped = file.has_value()};
  if (!file) return explanation;
  map.for_each_toucher(*file, [&](TestId test, uint8_t touches) {
    explanation.tests.push_back({std::string(map.test(test).id), describe_touches(touches)});
  });
  for (const NodeId importer : map.importers(*file))
    explanation.importers.emplace_back(map.path(importer));
  explanation.ran_outside_tests = (map.node(*file).touched_outside & Touches::used) != 0;
  return explanation;
}

TestExplanation explain_test(const ImpactMap& map, const std::string& id, const Verdict& verdict) {
  TestExplanation explanation{.id = id, .causes = causes_of(id, verdict)};
  std::vector<bool> is_meant(map.header().test_count);
  for (TestId number = 0; number < map.header().test_count; ++number) {
    const TestRecord test = map.test(number);
    if (!stands_for(id, test.id)) continue;
    is_meant[number] = true;
    ++explanation.test_count;
    TestResult& result = explanation.result;
    result.outcome = std::max(result.outcome, test.result.outcome);
    if (test.result.microseconds)
      result.microseconds = result.microseconds.value_or(0) + *test.result.microseconds;
  }
  if (explanation.test_count == 0) no_such_test(map, id);

  for (NodeId file = 0; file < map.header().file_count; ++file) {
    uint8_t all_touches = 0;
    map.for_each_toucher(file, [&](TestId test, uint8_t touches) {
      if (is_meant[test]) all_touches |= touches;
    });
    if (all_touches != 0)
      explanation.files.push_back({std::string(map.path(file)), describe_touches(all_touches)});
  }
  return explanation;
}

}  // namespace testsift
