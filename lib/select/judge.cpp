#include "lib/select/judge.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/select/judge_edit.h"

namespace testsift {
namespace {

bool add_links(Judgement& at, std::map<const DeclaredLink*, Haul>& known) {
  bool is_linked = false;
  for (const DeclaredLink& link : at.rules.links) {
    if (!link.paths.matches(at.change.path)) continue;
    is_linked = true;
    if (!known.contains(&link)) known.emplace(&link, matching_tests(at.map, link.tests));
    at.haul().absorb(known.at(&link));
    if (known.at(&link).count() == 0) {
      at.rule(Code::link_matches_nothing, fmt::to_string(fmt::join(link.tests.list(), ", ")));
    }
  }
  return is_linked;
}

void add_lineless_evidence(Judgement& at) {
  if (!at.change.file) return;
  at.add_touchers(at.is_imported() ? Touches::used : Touches::lineless | Touches::opened);
}

// Prose and images inside a Python package are its data, which code finds by computed names.
// And where the runner collects tests from one kind of prose, any such file may gain one.
const std::string* ignoring(const Judgement& at) {
  const std::string* pattern = at.rules.ignoring(at.change.path);
  const std::string_view name = name_of(at.change.path);
  if (pattern == nullptr || at.rules.ignore.matches(at.change.path)) return pattern;
  if (holds(at.map.header().prose_test_extensions, extension_of(name))) return nullptr;
  if (at.rules.default_ignore.matches(without_extension(name))) return pattern;
  for (auto folder = folder_of(at.change.path); !folder.empty(); folder = folder_of(folder)) {
    if (at.map.find_file(join_path(folder, "__init__.py"))) return nullptr;
  }
  return pattern;
}

// A string that names a file shows one reader, not all of them. So it keeps the file from being
// ignored, but does not explain it.
bool add_mentioners(Judgement& at) {
  if (at.change.file) {
    const bool is_mentioned = at.finder.may_reach_a_test(*at.change.file);
    if (is_mentioned) at.add_reach(*at.change.file);
    return is_mentioned;
  }
  bool is_mentioned = false;
  for (const MentionedGlob& mention : at.map.header().mentioned_globs) {
    if (!Patterns{mention.glob}.matches(at.change.path) || !at.finder.reaches_a_test(mention.file))
      continue;
    is_mentioned = true;
    at.add_reach(mention.file);
  }
  return is_mentioned;
}

// A file that comes or goes changes the listing of its folder, and perhaps of those above.
void add_folder_listers(Judgement& at, bool doubt_listings_outside_tests) {
  if (at.change.file && at.change.exists()) return;
  for (const ListedFolder& listed : at.map.listed_folders()) {
    if (!is_under(at.change.path, listed.folder)) continue;
    at.haul().add_all(listed.tests);
    if (doubt_listings_outside_tests && listed.outside_tests &&
        listed.folder == folder_of(at.change.path)) {
      at.rule(Code::reach_unknown, "its folder was listed outside any test");
    }
  }
}

// A file that merely lies in a test folder may be a fixture, unless ids name it.
bool is_test_file(const Judgement& at) {
  const TestMatch match = match_test_file(at.rules, at.change.path, at.change.family);
  if (match == TestMatch::by_name) return true;
  if (at.record.own_tests.empty()) return false;
  if (at.map.test(at.record.own_tests.first).unseen) return false;
  return match == TestMatch::by_folder || at.record.measured_by.empty();
}

void judge_test_file(Judgement& at) {
  if (at.change.file && !at.change.edit.holds_tests && judge_by_names(at)) return;
  at.rule(Code::test_file);
  const std::string container = container_for(at.change.path, at.change.family);
  const TestRange known = at.map.tests_in(container);
  at.haul().add_whole(known);
  if (known.empty()) at.haul().new_containers.push_back(container);
  if (!at.change.file) return;
  // That the map cannot name this file's own tests is no gap, since the file is named.
  for (const NodeId importer : at.map.importers(*at.change.file)) at.add_reach(importer);
  at.haul().add_whole(at.record.own_tests);
  at.add_touchers(Touches::any);
}

void rule_unexplained(Judgement& at) {
  const bool is_data = at.rules.data_files.matches(at.change.path) ||
                       at.rules.default_ignore.matches(at.change.path);
  if (at.change.edit.kind == EditKind::added)
    return at.rule(is_data ? Code::new_file : Code::new_source);
  at.rule(is_data ? Code::unexplained_file : Code::unexplained_source);
}

void judge_new_file(Judgement& at, bool is_linked) {
  const Arrival& arrival = at.change.arrival;
  const auto reaches_a_test = [&](NodeId file) { return at.finder.reaches_a_test(file); };
  if (arrival.reached_by_new_test || arrival.is_go_package_file ||
      std::ranges::any_of(arrival.mapped_importers, reaches_a_test)) {
    at.rule(Code::new_file_reached);
  } else if (is_linked) {
    at.rule(Code::linked);
  } else {
    return rule_unexplained(at);
  }
  for (const NodeId importer : arrival.mapped_importers) at.add_reach(importer);
  if (arrival.is_go_package_file) {
    const std::string package = package_container(folder_of(at.change.path));
    if (at.map.tests_in(package).empty()) at.haul().new_containers.push_back(package);
  }
  add_folder_listers(at, true);
}

void judge_by_kind_of_file(Judgement& at, bool is_linked) {
  const bool is_tied = at.change.file && at.finder.reaches_a_test(*at.change.file);
  if (const std::string* pattern = ignoring(at); pattern != nullptr && !is_tied) {
    if (add_mentioners(at)) {
      at.rule(at.change.file ? Code::reach : Code::new_file_reached);
    } else {
      at.rule(is_linked ? Code::linked : Code::ignored, is_linked ? "" : "it matches " + *pattern);
    }
    return add_folder_listers(at, false);
  }
  if (is_test_file(at)) return judge_test_file(at);
  if (!at.change.file) return judge_new_file(at, is_linked);
  if (!is_tied && is_linked) add_mentioners(at);
  if (!is_tied) return is_linked ? at.rule(Code::linked) : rule_unexplained(at);

  // A module with doctests, say.
  at.haul().add_whole(at.record.own_tests);
  if (!at.change.exists()) add_folder_listers(at, false);
  if (at.rules.trust_coverage.matches(at.change.path) &&
      (at.record.touched_by_tests & Touches::used) != 0) {
    at.add_touchers(Touches::used);
    return at.rule(Code::trusted);
  }
  judge_source_file(at);
}

}  // namespace

std::optional<std::string> why_always_run(const Rules& rules, std::string_view path) {
  if (const std::string* pattern = rules.always_run.find(path)) return "it matches " + *pattern;
  if (path == rules.config_path) return "it is the config";
  return std::nullopt;
}

Ruling judge(const Change& change, JudgeContext& context) {
  Judgement at(change, context);
  const bool is_linked = add_links(at, context.linked_tests);
  add_lineless_evidence(at);
  judge_by_kind_of_file(at, is_linked);
  if (!change.file && at.code() != Code::ignored) judge_by_names(at);
  Ruling ruling = std::move(at).finish();
  if (std::optional<std::string> why = why_always_run(context.rules, change.path)) {
    ruling.code = Code::always_run;
    ruling.detail = std::move(*why);
  }
  return ruling;
}

Haul matching_tests(const ImpactMap& map, const Patterns& patterns) {
  Haul haul(map.header().test_count);
  for (TestId id = 0; id < map.header().test_count && !patterns.empty(); ++id) {
    const TestRecord test = map.test(id);
    const std::string_view container = container_of(test.id);
    if (test.names_container && patterns.matches(container)) {
      const TestRange tests = map.tests_in(container);
      haul.add_whole(tests);
      id = std::max(tests.end(), id + 1) - 1;
    } else if (patterns.matches(test.id) || patterns.matches(container) ||
               patterns.matches(test.id.substr(0, test.id.find('[')))) {
      haul.add(id);
    }
  }
  return haul;
}

}  // namespace testsift
