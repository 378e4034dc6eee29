#include "lib/report/impact.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/inspect/explanation.h"
#include "lib/select/judge.h"
#include "lib/select/suite_graph.h"

namespace testsift {
namespace {

class Survey {
 public:
  Survey(const ImpactMap& map, const Rules& rules)
      : map_(map), context_(map, rules), graph_(map, rules) {
    for (TestId test = 0; test < map.header().test_count; ++test) {
      impact_.tests.push_back(map.test(test));
      std::vector<TestRange>& ranges = tests_by_suites_[suites_of(rules, impact_.tests.back())];
      if (ranges.empty() || ranges.back().end() != test) ranges.push_back({test, 0});
      ++ranges.back().count;
    }
  }

  void add(NodeId file) {
    const Change change{.path = std::string(map_.path(file)),
                        .family = map_.node(file).family,
                        .file = file,
                        .edit = {EditKind::throughout}};
    const Ruling ruling = judge(change, context_);
    impact_.files.push_back({.reason = {ruling.code, change.path, ruling.detail},
                             .selected = impact_.sets.add(selected_by(change.path, ruling)),
                             .unmapped = ruling.haul.new_containers.size(),
                             .ties = ties_of(file)});
  }

  Impact finish() { return std::move(impact_); }

 private:
  [[nodiscard]] std::vector<TestRange> selected_by(std::string_view path,
                                                   const Ruling& ruling) const {
    std::vector<TestRange> ranges;
    ranges.reserve(ruling.haul.hits.size());
    for (const Haul::Hit& hit : ruling.haul.hits) ranges.push_back(hit.tests);
    if (!runs_whole(ruling.code)) return ranges;

    const SuiteList whole = graph_.affected_by(path, ruling.code == Code::always_run);
    const auto is_whole = [&](uint32_t suite) { return holds(whole, suite); };
    for (const auto& [suites, tests] : tests_by_suites_) {
      if (suites.empty() || std::ranges::any_of(suites, is_whole)) append(ranges, tests);
    }
    return ranges;
  }

  std::map<std::string_view, uint32_t> ties_of(NodeId file) {
    std::map<std::string_view, std::vector<TestRange>> touchers;
    map_.for_each_toucher(file, [&](TestId test, uint8_t touches) {
      touchers[describe_touches(touches)].push_back({test, 1});
    });
    std::map<std::string_view, uint32_t> ties;
    for (auto& [how, tests] : touchers) ties[how] = impact_.sets.add(std::move(tests));
    return ties;
  }

  const ImpactMap& map_;
  JudgeContext context_;
  SuiteGraph graph_;
  std::map<SuiteList, std::vector<TestRange>> tests_by_suites_;
  Impact impact_;
};

}  // namespace

Impact measure_impact(const ImpactMap& map, const Rules& rules, const ProgressListener& listener) {
  Survey survey(map, rules);
  Progress progress(listener, "judging each file", map.header().file_count);
  for (NodeId file = 0; file < map.header().file_count; ++file) {
    survey.add(file);
    progress.advance(1);
  }
  return survey.finish();
}

}  // namespace testsift
