#include "lib/select/judge.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/select/blocks.h"
#include "lib/select/measured_lines.h"
#include "lib/select/names/narrow.h"
#include "lib/select/sharing.h"

namespace testsift {
namespace {

class Judge {
 public:
  Judge(const Change& change, const ImpactMap& map, const Rules& rules, ReachFinder& finder,
        NameContext* names)
      : change_(change),
        edit_(change.edit),
        map_(map),
        rules_(rules),
        finder_(finder),
        names_(names),
        record_(change.file ? map.node(*change.file) : NodeRecord{}),
        ruling_{.haul = Haul(map.header().test_count)} {}

  Ruling judge() {
    const bool is_linked = add_links();
    add_lineless_evidence();
    judge_by_kind_of_file(is_linked);
    if (const std::string* pattern = rules_.always_run.find(change_.path)) {
      ruling_.code = Code::always_run;
      ruling_.detail = "it matches " + *pattern;
    } else if (change_.path == rules_.config_path) {
      ruling_.code = Code::always_run;
      ruling_.detail = "it is the config";
    }
    return std::move(ruling_);
  }

 private:
  // Once a suite must run whole, no later finding takes that back.
  void rule(Code code, std::string detail = {}) {
    if (runs_whole(ruling_.code)) return;
    ruling_.code = code;
    ruling_.detail = std::move(detail);
  }

  void add_reach(NodeId file) {
    if (const auto gap = finder_.add_reach(file, ruling_.haul)) rule(Code::reach_unknown, *gap);
  }

  void rule_reach(Code code, std::string detail = {}) {
    rule(code, std::move(detail));
    add_reach(*change_.file);
  }

  void add_touchers(uint8_t touches) {
    ruling_.haul.add_all(map_.touchers(*change_.file, touches));
  }

  [[nodiscard]] bool is_measured_by(const auto& is_such) const {
    return std::ranges::any_of(record_.measured_by, [&](uint32_t batch) {
      return is_such(map_.header().batches.at(batch));
    });
  }

  [[nodiscard]] bool is_imported() const {
    return is_measured_by([](const Batch& batch) { return batch.origin == Origin::imported; });
  }

  [[nodiscard]] bool is_recorded() const {
    return is_measured_by([](const Batch& batch) { return batch.origin == Origin::recorded; });
  }

  [[nodiscard]] bool is_lossy() const {
    return is_measured_by([](const Batch& batch) { return batch.lossy; });
  }

  [[nodiscard]] bool has_lines() const {
    return ((record_.touched_by_tests | record_.touched_outside) & Touches::lines) != 0;
  }

  bool add_links() {
    bool is_linked = false;
    for (const DeclaredLink& link : rules_.links) {
      if (!link.paths.matches(change_.path)) continue;
      is_linked = true;
      if (!add_matching_tests(map_, link.tests, ruling_.haul)) {
        rule(Code::link_matches_nothing, fmt::to_string(fmt::join(link.tests.list(), ", ")));
      }
    }
    return is_linked;
  }

  void add_lineless_evidence() {
    if (!change_.file) return;
    add_touchers(is_imported() ? Touches::used : Touches::lineless | Touches::opened);
  }

  void judge_by_kind_of_file(bool is_linked) {
    const bool is_tied = change_.file && finder_.reaches_a_test(*change_.file);
    if (const std::string* pattern = ignoring(); pattern != nullptr && !is_tied) {
      if (add_mentioners()) {
        rule(change_.file ? Code::reach : Code::new_file_reached);
      } else {
        rule(is_linked ? Code::linked : Code::ignored, is_linked ? "" : "it matches " + *pattern);
      }
      return add_folder_listers(false);
    }
    if (is_test_file()) return judge_test_file();
    if (!change_.file) return judge_new_file(is_linked);
    if (!is_tied && is_linked) add_mentioners();
    if (!is_tied) return is_linked ? rule(Code::linked) : rule_unexplained();

    // A module with doctests, say.
    ruling_.haul.add_whole(record_.own_tests);
    if (!change_.exists()) add_folder_listers(false);
    if (rules_.trust_coverage.matches(change_.path) &&
        (record_.touched_by_tests & Touches::used) != 0) {
      add_touchers(Touches::used);
      return rule(Code::trusted);
    }
    judge_edit();
    add_inline_tests();
    if (edit_.mode_changed) add_reach(*change_.file);
    add_reach_in_blind_batches();
  }

  // Prose and images inside a Python package are its data, which code finds by computed names.
  // And where the runner collects tests from one kind of prose, any such file may gain one.
  [[nodiscard]] const std::string* ignoring() const {
    const std::string* pattern = rules_.ignoring(change_.path);
    const std::string_view name = name_of(change_.path);
    if (pattern == nullptr || rules_.ignore.matches(change_.path)) return pattern;
    if (holds(map_.header().prose_test_extensions, extension_of(name))) return nullptr;
    if (rules_.default_ignore.matches(without_extension(name))) return pattern;
    for (auto folder = folder_of(change_.path); !folder.empty(); folder = folder_of(folder)) {
      if (map_.find_file(join_path(folder, "__init__.py"))) return nullptr;
    }
    return pattern;
  }

  // A string that names a file shows one reader, not all of them. So it keeps the file from being
  // ignored, but does not explain it.
  bool add_mentioners() {
    if (change_.file) {
      const bool is_mentioned = finder_.may_reach_a_test(*change_.file);
      if (is_mentioned) add_reach(*change_.file);
      return is_mentioned;
    }
    bool is_mentioned = false;
    for (const MentionedGlob& mention : map_.header().mentioned_globs) {
      if (!Patterns{mention.glob}.matches(change_.path) || !finder_.reaches_a_test(mention.file))
        continue;
      is_mentioned = true;
      add_reach(mention.file);
    }
    return is_mentioned;
  }

  // A declaration edit may add a doctest or a #[test], of which the map cannot know.
  void add_inline_tests() {
    if (edit_.kind < EditKind::declaration || !change_.exists() || !record_.own_tests.empty())
      return;
    if (!edit_.holds_tests && !map_.outline(*change_.file).holds_tests) return;
    // Nobody writes `import.meta.vitest` but to have it run, while doctests often are only
    // examples.
    if (change_.family == Family::javascript ||
        holds(map_.header().inline_test_families, change_.family)) {
      ruling_.haul.new_containers.push_back(change_.path);
    } else if (change_.family == Family::rust && !is_recorded()) {
      // A recording has an id for each whole test binary, which the file's reach holds.
      rule(Code::reach_unknown, "it holds tests, and the edit may add one");
    }
  }

  // A file that merely lies in a test folder may be a fixture, unless ids name it.
  [[nodiscard]] bool is_test_file() const {
    const TestMatch match = match_test_file(rules_, change_.path, change_.family);
    if (match == TestMatch::by_name) return true;
    if (record_.own_tests.empty()) return false;
    if (map_.test(record_.own_tests.first).unseen) return false;
    return match == TestMatch::by_folder || record_.measured_by.empty();
  }

  // Says whether names could be followed. They may still end in the reach of some file.
  bool judge_by_names() {
    if (names_ == nullptr || edit_.mode_changed || !can_narrow(change_, names_->sources))
      return false;
    Narrowing narrowing = narrow(change_, *names_);
    ruling_.haul.absorb(std::move(narrowing.haul));
    rule(edit_.kind == EditKind::bodies ? Code::edited_lines : Code::names, narrowing.edited_names);
    size_t most_added = 0;
    for (const auto& [file, cause] : narrowing.reaches) {
      const size_t before = ruling_.haul.count();
      add_reach(file);
      const size_t added = ruling_.haul.count() - before;
      if (added > most_added) rule(Code::names_end, cause);
      most_added = std::max(most_added, added);
    }
    return true;
  }

  void judge_test_file() {
    if (!edit_.holds_tests && judge_by_names()) return;
    rule(Code::test_file);
    const std::string container = container_for(change_.path, change_.family);
    const TestRange known = map_.tests_in(container);
    ruling_.haul.add_whole(known);
    if (known.empty()) ruling_.haul.new_containers.push_back(container);
    if (!change_.file) return;
    // That the map cannot name this file's own tests is no gap, since the file is named.
    for (const NodeId importer : map_.importers(*change_.file)) add_reach(importer);
    ruling_.haul.add_whole(record_.own_tests);
    add_touchers(Touches::any);
  }

  void rule_unexplained() {
    const bool is_data =
        rules_.data_files.matches(change_.path) || rules_.default_ignore.matches(change_.path);
    if (change_.edit.kind == EditKind::added)
      return rule(is_data ? Code::new_file : Code::new_source);
    rule(is_data ? Code::unexplained_file : Code::unexplained_source);
  }

  void judge_new_file(bool is_linked) {
    const Arrival& arrival = change_.arrival;
    const auto reaches_a_test = [&](NodeId file) { return finder_.reaches_a_test(file); };
    if (arrival.reached_by_new_test || arrival.is_go_package_file ||
        std::ranges::any_of(arrival.mapped_importers, reaches_a_test)) {
      rule(Code::new_file_reached);
    } else if (is_linked) {
      rule(Code::linked);
    } else {
      return rule_unexplained();
    }
    for (const NodeId importer : arrival.mapped_importers) add_reach(importer);
    if (arrival.is_go_package_file) {
      const std::string package = package_container(folder_of(change_.path));
      if (map_.tests_in(package).empty()) ruling_.haul.new_containers.push_back(package);
    }
    add_folder_listers(true);
  }

  // A file that comes or goes changes the listing of its folder, and perhaps of those above.
  void add_folder_listers(bool doubt_listings_outside_tests) {
    if (change_.file && change_.exists()) return;
    for (const ListedFolder& listed : map_.listed_folders()) {
      if (!is_under(change_.path, listed.folder)) continue;
      ruling_.haul.add_all(listed.tests);
      if (doubt_listings_outside_tests && listed.outside_tests &&
          listed.folder == folder_of(change_.path)) {
        rule(Code::reach_unknown, "its folder was listed outside any test");
      }
    }
  }

  void judge_edit() {
    const bool was_read_outside =
        (record_.touched_outside & (Touches::opened | Touches::lineless)) != 0;
    if (record_.measured_by.empty() && edit_.kind != EditKind::comments)
      return rule_reach(Code::reach);
    if (was_read_outside) return rule_reach(Code::reach);
    if (judge_by_names()) return;
    switch (edit_.kind) {
      case EditKind::comments:
        return rule(is_imported() ? Code::touched : Code::comments);
      case EditKind::bodies:
        return judge_bodies();
      case EditKind::mode:
      case EditKind::declaration:
      case EditKind::parse_error:
        return rule_reach(Code::reach);
      default:
        break;
    }
    const bool has_grammar = map_.outline(*change_.file).parse != Parse::no_grammar;
    if (has_grammar) return rule_reach(Code::reach);
    if (has_lines()) return judge_lines();
    rule_reach(map_.importers(*change_.file).empty() ? Code::touched : Code::reach);
  }

  void judge_lines() {
    const bool is_c = change_.family == Family::c;
    // A header's functions may run in the compiler, where coverage does not look.
    if (is_c && !extension_of(change_.path).starts_with(".c")) return rule_reach(Code::reach);
    if (edit_.lines && !is_lossy() && !(is_c && edit_.lines->has_directive) &&
        only_tests_ran(*edit_.lines, map_.lines(*change_.file))) {
      const auto runners = runners_of_edited_functions(*edit_.lines, map_.lines(*change_.file));
      ruling_.haul.add_all(runners);
      if (is_imported() || runners.empty()) add_touchers(Touches::used);
      return edit_.kind == EditKind::lines ? rule(Code::touched) : rule_reach(Code::reach);
    }
    // Any file can name a C source's globals, so only a recording of what was linked knows its
    // users.
    rule_reach(is_c && !is_imported() ? Code::reach : Code::unmeasured_lines);
  }

  void judge_bodies() {
    if (is_lossy()) return rule_reach(Code::reach, "its coverage may credit first tests only");
    const Outline outline = map_.outline(*change_.file);
    std::vector<Function> edited;
    std::vector<std::string_view> names;
    LineSet bodies;
    for (const uint32_t index : edit_.functions) {
      edited.push_back(outline.functions.at(index));
      names.push_back(outline.functions[index].name);
      bodies.add(outline.functions[index].body);
    }
    std::vector<TestId> runners = map_.touchers(*change_.file, Touches::lineless);
    append(runners, map_.lines(*change_.file).tests_that_ran(bodies));
    const bool is_by_block = keep_runners_of_blocks(runners);
    ruling_.haul.add_all(runners);

    const SharingFindings sharing = find_sharing(map_, finder_, *change_.file, edited, runners);
    const Code code = is_by_block ? Code::edited_lines : Code::function_bodies;
    rule(is_imported() ? Code::touched : code, fmt::to_string(fmt::join(names, ", ")));
    if (sharing.cause) rule_reach(Code::shared_code, *sharing.cause);
    for (const NodeId keeper : sharing.keepers) add_reach(keeper);
    for (const NodeId lazy_module : sharing.lazy_modules) {
      if (const auto gap = finder_.add_lazy_importers(lazy_module, ruling_.haul))
        rule(Code::reach_unknown, *gap);
    }
    const size_t count_before = ruling_.haul.count();
    ruling_.haul.add_all(sharing.reusers);
    if (ruling_.haul.count() > count_before) rule(Code::reused_work, sharing.reused_function);
    if (!runners.empty() || sharing.cause) return;

    // A body that no test runs must still compile, so some test has to load the file.
    add_touchers(Touches::used);
    if ((record_.touched_by_tests & Touches::used) == 0) rule_reach(Code::reach, "no test ran it");
  }

  bool keep_runners_of_blocks(std::vector<TestId>& runners) const {
    if (edit_.revisions.empty() || change_.family == Family::python) return false;
    const auto narrower = runners_of_edited_blocks(map_.statements(*change_.file), edit_.revisions,
                                                   map_.lines(*change_.file));
    if (!narrower) return false;
    const std::vector<TestId> lineless = map_.touchers(*change_.file, Touches::lineless);
    std::erase_if(runners, [&](TestId test) {
      return !std::ranges::binary_search(*narrower, test) &&
             !std::ranges::binary_search(lineless, test);
    });
    return true;
  }

  // Coverage that left this file out says nothing about it, so imports must speak for its tests.
  void add_reach_in_blind_batches() {
    if (ruling_.code == Code::reach || ruling_.code == Code::shared_code) return;
    const std::vector<Batch>& batches = map_.header().batches;
    std::vector<bool> blind_tests;
    for (uint32_t batch = 0; batch < batches.size(); ++batch) {
      if (batches[batch].origin == Origin::recorded || holds(record_.measured_by, batch)) continue;
      blind_tests.resize(map_.header().test_count);
      for (const TestId test : map_.batch_tests(batch)) blind_tests.at(test) = true;
    }
    if (blind_tests.empty()) return;
    const size_t before = ruling_.haul.count();
    finder_.add_reach_among(*change_.file, blind_tests, ruling_.haul);
    if (before == 0 && ruling_.haul.count() > 0) rule(Code::reach);
  }

  const Change& change_;
  const Edit& edit_;
  const ImpactMap& map_;
  const Rules& rules_;
  ReachFinder& finder_;
  NameContext* names_;
  NodeRecord record_;
  Ruling ruling_;
};

}  // namespace

Ruling judge(const Change& change, const ImpactMap& map, const Rules& rules, ReachFinder& finder,
             NameContext* names) {
  return Judge(change, map, rules, finder, names).judge();
}

bool add_matching_tests(const ImpactMap& map, const Patterns& patterns, Haul& haul) {
  bool found = false;
  for (TestId id = 0; id < map.header().test_count && !patterns.empty(); ++id) {
    const TestRecord test = map.test(id);
    const std::string_view container = container_of(test.id);
    if (test.names_container && patterns.matches(container)) {
      const TestRange tests = map.tests_in(container);
      haul.add_whole(tests);
      id = std::max(tests.end(), id + 1) - 1;
      found = true;
    } else if (patterns.matches(test.id) || patterns.matches(container) ||
               patterns.matches(test.id.substr(0, test.id.find('[')))) {
      haul.add(id);
      found = true;
    }
  }
  return found;
}

}  // namespace testsift
