#include "lib/select/judge_edit.h"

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

// A declaration edit may add a doctest or a #[test], of which the map cannot know.
void add_inline_tests(Judgement& at) {
  if (at.change.edit.kind < EditKind::declaration || !at.change.exists() ||
      !at.record.own_tests.empty())
    return;
  if (!at.change.edit.holds_tests && !at.map.outline(*at.change.file).holds_tests) return;
  // Nobody writes `import.meta.vitest` but to have it run, while doctests often are only
  // examples.
  if (at.change.family == Family::javascript ||
      holds(at.map.header().inline_test_families, at.change.family)) {
    at.haul().new_containers.push_back(at.change.path);
  } else if (at.change.family == Family::rust && !at.is_recorded()) {
    // A recording has an id for each whole test binary, which the file's reach holds.
    at.rule(Code::reach_unknown, "it holds tests, and the edit may add one");
  }
}

bool keep_runners_of_blocks(const Judgement& at, std::vector<TestId>& runners) {
  if (at.change.edit.revisions.empty() || at.change.family == Family::python) return false;
  const auto narrower = runners_of_edited_blocks(
      at.map.statements(*at.change.file), at.change.edit.revisions, at.map.lines(*at.change.file));
  if (!narrower) return false;
  const std::vector<TestId> lineless = at.map.touchers(*at.change.file, Touches::lineless);
  std::erase_if(runners, [&](TestId test) {
    return !std::ranges::binary_search(*narrower, test) &&
           !std::ranges::binary_search(lineless, test);
  });
  return true;
}

void judge_bodies(Judgement& at) {
  if (at.is_lossy()) return at.rule_reach(Code::reach, "its coverage may credit first tests only");
  const Outline outline = at.map.outline(*at.change.file);
  std::vector<Function> edited;
  std::vector<std::string_view> names;
  LineSet bodies;
  for (const uint32_t index : at.change.edit.functions) {
    edited.push_back(outline.functions.at(index));
    names.push_back(outline.functions[index].name);
    bodies.add(outline.functions[index].body);
  }
  std::vector<TestId> runners = at.map.touchers(*at.change.file, Touches::lineless);
  append(runners, at.map.lines(*at.change.file).tests_that_ran(bodies));
  const bool is_by_block = keep_runners_of_blocks(at, runners);
  at.haul().add_all(runners);

  const SharingFindings sharing = find_sharing(at.map, at.finder, *at.change.file, edited, runners);
  const Code code = is_by_block ? Code::edited_lines : Code::function_bodies;
  at.rule(at.is_imported() ? Code::touched : code, fmt::to_string(fmt::join(names, ", ")));
  if (sharing.cause) at.rule_reach(Code::shared_code, *sharing.cause);
  for (const NodeId keeper : sharing.keepers) at.add_reach(keeper);
  for (const NodeId lazy_module : sharing.lazy_modules) {
    if (const auto gap = at.finder.add_lazy_importers(lazy_module, at.haul()))
      at.rule(Code::reach_unknown, *gap);
  }
  const size_t count_before = at.haul().count();
  at.haul().add_all(sharing.reusers);
  if (at.haul().count() > count_before) at.rule(Code::reused_work, sharing.reused_function);
  if (!runners.empty() || sharing.cause) return;

  // A body that no test runs must still compile, so some test has to load the file.
  at.add_touchers(Touches::used);
  if ((at.record.touched_by_tests & Touches::used) == 0)
    at.rule_reach(Code::reach, "no test ran it");
}

void judge_lines(Judgement& at) {
  const bool is_c = at.change.family == Family::c;
  // A header's functions may run in the compiler, where coverage does not look.
  if (is_c && !extension_of(at.change.path).starts_with(".c")) return at.rule_reach(Code::reach);
  if (at.change.edit.lines && !at.is_lossy() && !(is_c && at.change.edit.lines->has_directive) &&
      only_tests_ran(*at.change.edit.lines, at.map.lines(*at.change.file))) {
    const auto runners =
        runners_of_edited_functions(*at.change.edit.lines, at.map.lines(*at.change.file));
    at.haul().add_all(runners);
    if (at.is_imported() || runners.empty()) at.add_touchers(Touches::used);
    return at.change.edit.kind == EditKind::lines ? at.rule(Code::touched)
                                                  : at.rule_reach(Code::reach);
  }
  // Any file can name a C source's globals, so only a recording of what was linked knows its
  // users.
  at.rule_reach(is_c && !at.is_imported() ? Code::reach : Code::unmeasured_lines);
}

void judge_edit(Judgement& at) {
  const bool was_read_outside =
      (at.record.touched_outside & (Touches::opened | Touches::lineless)) != 0;
  if (at.record.measured_by.empty() && at.change.edit.kind != EditKind::comments)
    return at.rule_reach(Code::reach);
  if (was_read_outside) return at.rule_reach(Code::reach);
  if (judge_by_names(at)) return;
  switch (at.change.edit.kind) {
    case EditKind::comments:
      return at.rule(at.is_imported() ? Code::touched : Code::comments);
    case EditKind::bodies:
      return judge_bodies(at);
    case EditKind::mode:
    case EditKind::declaration:
    case EditKind::parse_error:
      return at.rule_reach(Code::reach);
    default:
      break;
  }
  const bool has_grammar = at.map.outline(*at.change.file).parse != Parse::no_grammar;
  if (has_grammar) return at.rule_reach(Code::reach);
  if (at.has_lines()) return judge_lines(at);
  at.rule_reach(at.map.importers(*at.change.file).empty() ? Code::touched : Code::reach);
}

// Coverage that left this file out says nothing about it, so imports must speak for its tests.
void add_reach_in_blind_batches(Judgement& at) {
  if (at.code() == Code::reach || at.code() == Code::shared_code) return;
  const std::vector<Batch>& batches = at.map.header().batches;
  std::vector<bool> blind_tests;
  for (uint32_t batch = 0; batch < batches.size(); ++batch) {
    if (batches[batch].origin == Origin::recorded || holds(at.record.measured_by, batch)) continue;
    blind_tests.resize(at.map.header().test_count);
    for (const TestId test : at.map.batch_tests(batch)) blind_tests.at(test) = true;
  }
  if (blind_tests.empty()) return;
  const size_t before = at.haul().count();
  at.finder.add_reach_among(*at.change.file, blind_tests, at.haul());
  if (before == 0 && at.haul().count() > 0) at.rule(Code::reach);
}

}  // namespace

void judge_source_file(Judgement& at) {
  judge_edit(at);
  add_inline_tests(at);
  if (at.change.edit.mode_changed) at.add_reach(*at.change.file);
  add_reach_in_blind_batches(at);
}

bool judge_by_names(Judgement& at) {
  std::optional<Narrowing> narrowing;
  try {
    if (at.names != nullptr) narrowing = narrow(at.change, *at.names);
  } catch (const OverBudget&) {
    at.rule(Code::too_many_names);
  }
  if (!narrowing) return false;
  at.haul().absorb(std::move(narrowing->haul));
  if (at.change.file) {
    at.rule(at.change.edit.kind == EditKind::bodies ? Code::edited_lines : Code::names,
            narrowing->edited_names);
  }
  size_t most_added = 0;
  std::vector<bool> seen(at.map.header().node_count);
  for (const auto& [file, cause] : narrowing->reaches) {
    const size_t before = at.haul().count();
    if (const auto gap = at.finder.add_reach(file, seen, at.haul())) {
      at.rule(Code::reach_unknown, *gap);
    }
    const size_t added = at.haul().count() - before;
    if (added > most_added) at.rule(Code::names_end, cause);
    most_added = std::max(most_added, added);
  }
  return true;
}

}  // namespace testsift
