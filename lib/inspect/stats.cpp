#include "lib/inspect/stats.h"

#include <algorithm>
#include <set>

#include "lib/base/paths.h"

namespace testsift {
namespace {

constexpr size_t most_depended_on_count = 10;

}  // namespace

MapStats gather_stats(const ImpactMap& map, const Rules& rules) {
  MapStats stats{.header = map.header(), .always_selected = map.standing().size()};
  std::vector<std::pair<size_t, NodeId>> touched;
  std::vector<NodeId> untouched;
  // Source in a language with no grammar is known by an extension that some test ran.
  std::set<std::string_view> source_extensions;
  for (NodeId file = 0; file < map.header().file_count; ++file) {
    const size_t tests = map.touchers(file, Touches::used).size();
    const NodeRecord record = map.node(file);
    if (tests == 0) {
      if (record.test_match == TestMatch::no && record.own_tests.empty()) untouched.push_back(file);
      continue;
    }
    touched.emplace_back(tests, file);
    stats.pairs += tests;
    if ((record.touched_by_tests & (Touches::lines | Touches::lineless)) != 0) {
      source_extensions.insert(extension_of(map.path(file)));
    }
  }
  source_extensions.erase("");

  std::ranges::stable_sort(touched, std::greater<>{}, &std::pair<size_t, NodeId>::first);
  stats.touched_files = touched.size();
  if (!touched.empty()) stats.median_tests_per_file = touched[touched.size() / 2].first;
  touched.resize(std::min(touched.size(), most_depended_on_count));
  for (const auto& [tests, file] : touched)
    stats.most_depended_on.push_back({std::string(map.path(file)), tests});

  for (const NodeId file : untouched) {
    const std::string_view path = map.path(file);
    const bool is_source =
        map.node(file).family != Family::none ||
        (source_extensions.contains(extension_of(path)) && !rules.data_files.matches(path));
    if (is_source && rules.ignoring(path) == nullptr && !rules.always_run.matches(path)) {
      stats.untouched_sources.emplace_back(path);
    }
  }
  return stats;
}

}  // namespace testsift
