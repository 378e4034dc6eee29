// The part of a trail that asks who can reuse what changed lines compute, without running them.

#include <fmt/format.h>

#include <algorithm>

#include "lib/select/names/trail.h"

namespace testsift {

bool Trail::is_named_outside_tests(std::string_view name, Way first) {
  return std::ranges::any_of(sources_.files_naming(name), [&](NodeId id) {
    const SourceFile& file = sources_[id];
    return std::ranges::any_of(file.sites_of(name), [&](Site site) {
      return first <= site.way && site.way <= Way::global_member && site.use != Use::noted &&
             file.outside.overlaps(file.code[site.statement].lines);
    });
  });
}

// The lines ran at import, or in a wide fixture.
void Trail::trace_work_outside_tests(Place function, Timing timing) {
  const SourceFile& file = sources_[function.file];
  const Function& outline = file.outline_of(function.statement);
  const std::string_view name = file.code.name_of(function.statement);
  const auto give_up = [&] {
    give_up_in(file.id,
               fmt::format("{} ran outside any test, and no name shows for whom", outline.name));
  };
  if (name.empty() || !traced_.emplace(function, timing).second) return;
  if (name.starts_with("pytest_")) return give_up();
  if (outline.sharing == Sharing::cached) change_for_callers(function);
  change_what_is_stored(function, Timing::always);
  // The recording credits a fixture's work to all its users.
  if (outline.sharing == Sharing::fixture) return;

  // On the line of its `def`, a body seems to have run at import whether or not it did.
  const bool may_be_uncalled = outline.body.first == 0;
  const uint32_t owner = file.code.class_around(function.statement);
  const bool is_named = !is_dunder(name) && (may_be_uncalled || is_named_outside_tests(name));
  if (effects_.effects_of(file, file.code, function.statement).any()) return give_up();
  if (owner == 0) return is_named ? change_variable(file.id, name, every_use, timing) : give_up();
  if (is_named) change_member(file.id, name, every_use, timing);
  if (is_named && !is_named_outside_tests(any_member, Way::own_member)) return;

  // Whoever called it without naming it had the class, or an instance.
  if (name == "__init_subclass__" || effects_.effects_of(file, file.code, owner).is_unknown ||
      (!is_named && !is_named_outside_tests(file.code.name_of(owner)))) {
    return give_up();
  }
  change_class_name({file.id, owner}, member_uses, timing);
}

// Some test ran the lines in one order only, so others may find their work done. Whatever keeps it
// varied in that test too, or calls something that did.
void Trail::find_reusers(const SourceFile& file, LineRange lines) {
  for (const auto& [test, varied] : file.varied) {
    if (!varied.overlaps(lines) || !varying_tests_.insert(test).second) continue;
    for (const NodeId id : sources_.files_that_vary()) change_varied_code(sources_[id], test);
  }
}

// The test got to a mention of it in both orders, and to the function in one: `kept or compute()`.
bool Trail::is_skipped_unseen(Place function, TestId test) {
  const Statements& code = sources_[function.file].code;
  std::string_view name = code.name_of(function.statement);
  if (is_dunder(name)) name = code.name_of(code.class_around(function.statement));
  bool is_reached = false;
  for (const NodeId id : sources_.files_naming(name)) {
    const SourceFile& file = sources_[id];
    LineSet lines;
    for (const Site site : file.sites_of(name)) {
      if (site.way <= Way::global_member && site.use != Use::noted && site.use != Use::tested) {
        lines.add(file.code[site.statement].lines);
      }
    }
    const auto varied = file.varied.find(test);
    if (varied != file.varied.end() && varied->second.overlaps(lines)) return false;
    is_reached |= lines.overlaps_packed(file.lines_of(test));
  }
  return is_reached;
}

void Trail::change_varied_code(const SourceFile& file, TestId test) {
  if (!file.varied.contains(test)) return;
  const LineSet& varied = file.varied.at(test);
  for (const uint32_t function : file.functions) {
    const Function& outline = file.outline_of(function);
    if (!varied.overlaps(outline.body) || reused_.contains({file.id, function})) continue;
    if (is_guard(outline, varied)) pending_lines_[file.id].add(outline.body);
    const bool is_entry_varied = outline.entry.first == 0 || varied.overlaps(outline.entry);
    if (is_entry_varied && (outline.is_wrapped || is_skipped_unseen({file.id, function}, test))) {
      reused_.insert({file.id, function});
      change_for_callers({file.id, function});
    }
  }
  // The top of a module that is imported late.
  for (const uint32_t index : file.loading_calls) {
    const SourceStatement& statement = file.code[index];
    if (has_callee(statement) && varied.overlaps(statement.lines)) {
      change_statement({file.id, index});
    }
  }
}

// Its callers may get what it returned earlier, and so not run it.
void Trail::change_for_callers(Place function) {
  const SourceFile& file = sources_[function.file];
  const std::string_view name = file.code.name_of(function.statement);
  const uint32_t owner = file.code.class_around(function.statement);
  pending_lines_[file.id].add(file.body_of(function.statement));
  if (owner == 0) {
    change_variable(file.id, name, every_use, Timing::in_tests);
  } else if (is_dunder(name)) {
    change_class_name({file.id, owner}, member_uses, Timing::in_tests);
  } else {
    change_member(file.id, name, every_use, Timing::in_tests);
  }
}

void Trail::find_keepers() {
  for (const auto& [function, lines] : std::exchange(changed_functions_, {})) {
    for (const Place keeper : keepers_.keepers_of(function, lines)) {
      if (!kept_.insert(keeper).second) continue;
      const bool is_function = sources_[keeper.file].code[keeper.statement].form == Form::function;
      is_function ? keep(keeper) : change_statement(keeper);
    }
  }
}

// A test gets at what the function kept by calling it, or by reading where it stored that.
void Trail::keep(Place function) {
  const SourceFile& file = sources_[function.file];
  const Function& outline = file.outline_of(function.statement);
  if (outline.sharing == Sharing::cached || is_seen_to_reuse(file, function.statement)) {
    change_any_code_in(function);
  }
  if (outline.is_wrapped) change_for_callers(function);
  change_what_is_stored(function, Timing::in_tests);
}

}  // namespace testsift
