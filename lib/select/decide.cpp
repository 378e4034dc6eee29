#include "lib/select/decide.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/select/judge.h"
#include "lib/select/names/trail.h"
#include "lib/select/selection.h"
#include "lib/select/suite_graph.h"

namespace testsift {
namespace {

// Past this many changes, each counts only the tests that earlier ones did not reach, so that a
// sweeping change costs one walk of the graph.
constexpr size_t most_changes_walked_apart = 200;

bool is_sweeping(std::span<const Change> changes) {
  return changes.size() > most_changes_walked_apart;
}

Code code_for(Standing::Why why) {
  switch (why) {
    case Standing::Why::did_not_pass:
      return Code::did_not_pass;
    case Standing::Why::unseen:
      return Code::unseen_test_file;
    case Standing::Why::starts_processes:
      break;
  }
  return Code::starts_processes;
}

std::vector<SuiteVerdict> suite_verdicts(const Rules& rules, bool runs_whole) {
  std::vector<SuiteVerdict> suites;
  suites.reserve(rules.suites.size());
  for (const Suite& suite : rules.suites) suites.push_back({suite.name, suite.runner, runs_whole});
  return suites;
}

class Decision {
 public:
  Decision(std::span<const Change> changes, const ImpactMap& map, const Rules& rules,
           const DecideOptions& options)
      : changes_(changes),
        map_(map),
        rules_(rules),
        options_(options),
        context_(map, rules),
        names_(map, context_.finder, changes),
        graph_(map, rules),
        selection_(map, rules),
        verdict_{.suites = suite_verdicts(rules, false)},
        suite_has_change_(rules.suites.size()) {}

  Verdict make() {
    context_.names = &names_;
    for (const Change& change : changes_) {
      if (!change.is_drift) take(change);
    }
    take_drift();
    mark_deleted_containers();
    add_standing_tests();
    add_past_failures();
    selection_.add_files_of_order_bound_tests();
    if (const size_t count = selection_.add_load_checks(); count > 0) {
      verdict_.reasons.push_back({Code::load_check, "", counted(count, "test")});
    }
    run_unmapped_suites();
    conclude();
    return std::move(verdict_);
  }

 private:
  void take(const Change& change) {
    if (is_sweeping(changes_)) {
      // A gap that a walk meets runs these suites whole, so only they can share walks.
      context_.finder.remember_walks_in(walked_[graph_.affected_by(change.path, false)]);
    }
    const Ruling ruling = judge(change, context_);
    selection_.add(ruling.haul, ruling.code, change.family);
    const Reason reason{ruling.code, change.path, ruling.detail};
    verdict_.changes.push_back({reason, change.edit.kind, change.is_drift,
                                rules_.is_generated(change.path), ruling.haul.count()});
    if (options_.with_routes)
      verdict_.changes.back().routes = routes_of(ruling.haul, change.path, map_);
    if (rules_.is_generated(change.path))
      verdict_.reasons.push_back({Code::generated, change.path});

    has_ignored_change_ |= ruling.code == Code::ignored;
    const bool is_inert = ruling.code == Code::ignored || change.edit.kind == EditKind::comments;
    if (is_inert && !runs_whole(ruling.code)) return;
    has_change_ = true;
    verdict_.ids_may_have_changed |=
        ruling.code != Code::test_file && ruling.code != Code::names &&
        (change.edit.kind != EditKind::bodies || ruling.code == Code::shared_code);
    const SuiteList affected = graph_.affected_by(change.path, ruling.code == Code::always_run);
    for (const uint32_t suite : affected) suite_has_change_[suite] = true;
    if (runs_whole(ruling.code)) run_whole(affected, reason);
  }

  void run_whole(const SuiteList& suites, const Reason& reason) {
    for (const uint32_t suite : suites) verdict_.suites[suite].runs_whole = true;
    if (options_.only_suite && !holds(suites, *options_.only_suite)) return;
    verdict_.runs_everything = true;
    verdict_.reasons.push_back(reason);
  }

  void take_drift() {
    const auto count = std::ranges::count(changes_, true, &Change::is_drift);
    if (count == 0) return;
    const bool is_left_out = !options_.keeps_drift && !verdict_.changes.empty() &&
                             std::ranges::all_of(verdict_.changes, [](const ChangeVerdict& own) {
                               return own.reason.code == Code::ignored && own.test_count == 0;
                             });
    verdict_.reasons.push_back({is_left_out ? Code::drift_left_out : Code::drift, "",
                                counted(count, "drifted file"),
                                is_left_out ? "refresh the map to end the drift" : ""});
    for (const Change& change : changes_) {
      if (change.is_drift && !is_left_out) take(change);
    }
  }

  [[nodiscard]] bool package_survives(const Change& deleted,
                                      const std::set<std::string_view>& gone) const {
    const std::string_view folder = folder_of(deleted.path);
    const auto is_member = [&](std::string_view path) {
      return folder_of(path) == folder && path.ends_with(".go") && !gone.contains(path);
    };
    if (std::ranges::any_of(changes_, is_member, &Change::path)) return true;
    for (NodeId file = map_.first_file_from(folder.empty() ? "" : std::string(folder) + '/');
         map_.is_file(file) && is_under(map_.path(file), folder); ++file) {
      if (is_member(map_.path(file))) return true;
    }
    return false;
  }

  void mark_deleted_containers() {
    std::set<std::string_view> gone;
    for (const Change& change : changes_) {
      if (!change.exists()) gone.insert(change.path);
    }
    std::set<std::string_view> packages;
    for (const Change& change : changes_) {
      if (change.exists()) continue;
      selection_.mark_deleted(change.path);
      if (change.family == Family::go && packages.insert(folder_of(change.path)).second &&
          !package_survives(change, gone)) {
        selection_.mark_deleted(container_for(change.path, change.family));
      }
    }
  }

  [[nodiscard]] bool has_change_in(const SuiteList& suites) const {
    if (suites.empty()) return has_change_;
    return std::ranges::any_of(suites, [&](uint32_t suite) { return suite_has_change_[suite]; });
  }

  void add_standing(const Standing& standing, Haul& haul) {
    if (!standing.is_file) {
      const TestRecord test = map_.test(standing.id);
      // A recording ties a test to the prose that it reads, unless an untraced child read it.
      const bool may_read_prose = has_ignored_change_ && test.result.unmeasured_children;
      if (may_read_prose || has_change_in(suites_of(rules_, test))) haul.add(standing.id);
      return;
    }
    const NodeRecord file = map_.node(standing.id);
    const std::string container = container_for(map_.path(standing.id), file.family);
    if (!has_change_in(suites_running(rules_, container, file.family))) return;
    if (!file.own_tests.empty()) return haul.add_whole(file.own_tests);
    if (file.touched_by_tests != 0) return haul.add_all(map_.touchers(standing.id, Touches::any));
    if (map_.header().is_in_imports_scope(map_.path(standing.id))) return;
    Haul unnamed(0);
    unnamed.new_containers.push_back(container);
    selection_.add(unnamed, code_for(standing.why), file.family);
  }

  void add_standing_tests() {
    const auto empty_haul = [&] { return Haul(map_.header().test_count); };
    std::map<Code, Haul> hauls;
    const bool has_any_change = has_change_ || has_ignored_change_;
    for (const Standing& standing : has_any_change ? map_.standing() : std::vector<Standing>{}) {
      const Code code = code_for(standing.why);
      if (!hauls.contains(code)) hauls.emplace(code, empty_haul());
      add_standing(standing, hauls.at(code));
    }
    Haul& always = hauls.emplace(Code::always_select, empty_haul()).first->second;
    for (const std::string& pattern : rules_.always_select.list()) {
      Haul matching = matching_tests(map_, Patterns{pattern});
      if (matching.count() == 0) {
        verdict_.reasons.push_back({Code::always_select_matches_nothing, "", pattern});
      }
      always.absorb(std::move(matching));
    }
    for (const auto& [code, haul] : hauls) {
      selection_.add(haul, code);
      if (haul.count() > 0) verdict_.reasons.push_back({code, "", counted(haul.count(), "test")});
    }
  }

  void add_past_failures() {
    if (options_.past.problem) {
      SuiteList all(rules_.suites.size());
      std::iota(all.begin(), all.end(), 0);
      run_whole(all, *options_.past.problem);
    }
    const size_t count = add_still_failing(options_.past.tests, changes_, map_, selection_);
    if (count > 0) verdict_.reasons.push_back({Code::still_failing, "", counted(count, "test")});
  }

  void run_unmapped_suites() {
    for (uint32_t suite = 0; suite < rules_.suites.size(); ++suite) {
      if (!suite_has_change_[suite] || verdict_.suites[suite].runs_whole ||
          graph_.is_mapped(suite)) {
        continue;
      }
      run_whole({suite}, {Code::suite_not_mapped, "", rules_.suites[suite].name});
    }
  }

  void conclude() {
    const MapHeader& header = map_.header();
    verdict_.only_suite = options_.only_suite;
    verdict_.total = header.test_count;
    verdict_.total_microseconds = header.microseconds;
    for (const MappedSuite& suite : header.suites) {
      for (const uint32_t index : suites_named(rules_, suite.name)) {
        verdict_.suites[index].test_count = suite.test_count;
      }
      if (!options_.only_suite || suite.name != rules_.suites[*options_.only_suite].name) continue;
      verdict_.total = suite.test_count;
      verdict_.total_microseconds = suite.microseconds;
    }
    const bool needs_picks = !verdict_.runs_everything || !rules_.suites.empty();
    if (needs_picks) selection_.list(options_.only_suite, verdict_);
    verdict_.total = std::max(verdict_.total, verdict_.selected);
    std::ranges::stable_partition(verdict_.reasons, runs_whole, &Reason::code);
  }

  std::span<const Change> changes_;
  const ImpactMap& map_;
  const Rules& rules_;
  const DecideOptions& options_;
  JudgeContext context_;
  std::map<SuiteList, std::vector<bool>> walked_;
  NameContext names_;
  SuiteGraph graph_;
  Selection selection_;
  Verdict verdict_;
  bool has_ignored_change_ = false;
  bool has_change_ = false;  // Beyond ignored files and comments.
  std::vector<bool> suite_has_change_;
};

}  // namespace

bool is_worth_parsing(std::span<const Change> changes, const ImpactMap& map, const Rules& rules) {
  if (!is_sweeping(changes)) return true;
  const SuiteGraph graph(map, rules);
  const auto runs_everything = [&](const Change& change) {
    return why_always_run(rules, change.path) &&
           graph.affected_by(change.path, true).size() == rules.suites.size();
  };
  return std::ranges::none_of(changes, runs_everything);
}

Verdict decide(std::span<const Change> changes, const ImpactMap& map, const Rules& rules,
               const DecideOptions& options) {
  return Decision(changes, map, rules, options).make();
}

Verdict decide_without_map(std::span<const Change> changes, const Reason& problem,
                           const Rules& rules) {
  Verdict verdict{
      .runs_everything = true, .reasons = {problem}, .suites = suite_verdicts(rules, true)};
  for (const Change& change : changes) {
    verdict.changes.push_back({.reason = {problem.code, change.path},
                               .edit = change.edit.kind,
                               .is_generated = rules.is_generated(change.path)});
  }
  return verdict;
}

}  // namespace testsift
