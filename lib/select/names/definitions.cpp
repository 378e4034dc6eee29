// The part of a trail that says which names change with a statement outside functions.

#include <fmt/format.h>

#include <algorithm>

#include "lib/select/names/test_files.h"
#include "lib/select/names/trail.h"

namespace testsift {
namespace {

uint32_t class_noted_by(const Statements& code, uint32_t index) {
  return code[index].form == Form::type ? index : code.class_around(index);
}

bool holds_tests(const SourceFile& file, uint32_t type) {
  return file.has_tests_under(file.test_id_of(file.code, type)) ||
         (file.record.test_match != TestMatch::no && file.code.name_of(type).starts_with("Test"));
}

// A decorator, a base's hook or an enum may make instances as the class is defined.
bool may_run_when_defined(const Statements& code, uint32_t type) {
  return std::ranges::any_of(code[type].mentions, [&](const Mention& mention) {
    const std::string_view name = code.names.at(mention.name);
    return mention.way == Way::callee ||
           (mention.use == Use::inherited && (name.ends_with("Enum") || name.ends_with("Flag")));
  });
}

}  // namespace

void Trail::change_statement(Place place) {
  const SourceFile& file = sources_[place.file];
  place.statement = outermost_compound_around(file.code, place.statement);
  if (!changed_statements_.emplace(place, 0).second) return;
  change_any_code_in(place);
  for (const uint32_t index : loading_statements_in(file.code, place.statement)) {
    const SourceStatement& statement = file.code[index];
    if (!change_effects(file, file.code, index)) {
      return give_up_in(file.id, fmt::format("line {} of {} may have effects of its own",
                                             statement.lines.first, file.path));
    }
    if (statement.is(Trait::computes)) may_not_load.insert(file.id);
    change_bindings({file.id, index}, every_use, Timing::always);
    if (statement.form == Form::function) {
      change_lines({file.id, index}, file.body_of(index), Timing::outside_tests);
      // Its decorators may now give a test other parameters.
      if (statement.is(Trait::fixture) || is_test_name(file.code.name_of(index)) ||
          file.code.mentions(index, "parametrize")) {
        select_by_function(file, index);
      }
      std::string id = file.test_id_of(file.code, index);
      if (file.test_functions.contains(id)) haul.functions.insert(std::move(id));
    }
  }
}

bool Trail::change_effects(const SourceFile& file, const Statements& version, uint32_t statement) {
  const Effects effects = effects_.effects_of(file, version, statement);
  // Even where the trail then ends, the readers of these stores need not be in that file's reach.
  for (const Place writer : effects.writers) change_what_is_stored(writer, Timing::always, true);
  if (has_callee(version[statement]) && !is_test_name(version.name_of(statement))) {
    change_arguments(file, version, statement);
  }
  return !effects.is_unknown && !effects.changes_unknown;
}

void Trail::select_by_function(const SourceFile& file, uint32_t function) {
  const LineRange lines = file.code[function].lines;
  const bool is_own_test = file.test_functions.contains(file.test_id_of(file.code, function));
  std::vector<TestId> tests = file.evidence.tests_that_ran(LineSet(lines));
  // A skipped test ran no line, and is selected anyway. So its id must not be a stale one.
  for (const Standing& standing : sources_.map().standing()) {
    if (!standing.is_file && standing.why == Standing::Why::did_not_pass &&
        sources_.map().test(standing.id).family == Family::python && !is_own_test) {
      tests.push_back(standing.id);
    }
  }
  for (const TestId test : tests) {
    const std::string_view id = sources_.map().test(test).id;
    if (id != without_parameters(id)) haul.functions.emplace(without_parameters(id));
  }
}

void Trail::change_bindings(Place place, Uses uses, Timing timing) {
  const SourceFile& file = sources_[place.file];
  const SourceStatement& statement = file.code[place.statement];
  const uint32_t owner = file.code.class_around(place.statement);
  if (statement.form == Form::type && timing == Timing::always) return change_class(place, uses);
  if (statement.form == Form::type) return change_class_name(place, uses, timing);
  for (const uint32_t bound : statement.binds) {
    const std::string_view name = file.code.names.at(bound);
    if (owner == 0) {
      if (statement.form != Form::function && timing == Timing::always &&
          (uses & bit_of(Use::called)) != 0) {
        give_up_if_pytest_reads(file, name);
      }
      change_variable(file.id, name, uses, timing, statement.form == Form::import);
    } else if (timing >= Timing::outside_tests && !is_dunder(name)) {
      change_member(file.id, name, every_use, timing);
    } else if (statement.form == Form::function && !is_dunder(name)) {
      change_signature(file.id, name);
      other_notes.insert(place);  // Code that reads notes reads signatures too.
      // A decorator may mark the method, or answer a call without entering it.
      if (has_callee(statement) && !is_test_name(name)) change_class_member({file.id, owner}, name);
    } else {
      change_class_member({file.id, owner}, name);
    }
  }
}

void Trail::give_up_if_pytest_reads(const SourceFile& file, std::string_view name) {
  if (is_read_by_pytest(file, name)) give_up_in(file.id, fmt::format("pytest may use {}", name));
}

// `DONE = fill(TABLE)` may now leave other things in TABLE.
void Trail::change_arguments(const SourceFile& file, const Statements& version,
                             uint32_t statement) {
  for (const Mention& mention : version[statement].mentions) {
    if (mention.use != Use::whole || mention.way != Way::variable) continue;
    change_values_named(file.id, version, version.names.at(mention.name), Timing::always);
  }
}

void Trail::change_class(Place place, Uses uses) {
  if (!changed_statements_.emplace(place, uses).second) return;
  const SourceFile& file = sources_[place.file];
  const std::string_view name = file.code.name_of(place.statement);
  if (holds_tests(file, place.statement)) {
    return give_up_in(file.id, fmt::format("the class {} holds tests", name));
  }
  if (!change_effects(file, file.code, place.statement)) {
    return give_up_in(file.id, fmt::format("a base or decorator of {} may keep the class", name));
  }
  change_any_code_in(place);
  // Its members decide what `isinstance` says.
  const bool is_structural = file.code.mentions(place.statement, "runtime_checkable") ||
                             !file.definitions_of("__subclasshook__").empty();
  change_class_name(place, is_structural ? every_use : uses);
}

void Trail::change_class_member(Place type, std::string_view name) {
  const SourceFile& file = sources_[type.file];
  const std::string prefix = file.test_id_of(file.code, type.statement) + "::";
  auto test = file.test_functions.lower_bound(prefix);
  const auto is_member = [&] {
    return test != file.test_functions.end() && test->first.starts_with(prefix);
  };
  if (!is_member() || may_matter_to_pytest(name) || name.starts_with("__")) {
    return change_class(type);
  }
  for (; is_member(); ++test) haul.functions.emplace(test->first);
  change_any_code_in(type);
  change_class_name(type, member_uses);
}

void Trail::change_class_name(Place place, Uses uses, Timing timing) {
  const Statements& code = sources_[place.file].code;
  if (timing >= Timing::outside_tests && may_run_when_defined(code, place.statement)) {
    change_class(place);
  }
  if (code.class_around(place.statement) == 0) {
    change_variable(place.file, code.name_of(place.statement), uses, timing);
  } else {
    change_class_member({place.file, code.class_around(place.statement)},
                        code.name_of(place.statement));
  }
  if (std::ranges::count(code[place.statement].mentions, Use::inherited, &Mention::use) != 0) {
    change_member(place.file, "__subclasses__", every_use, timing);
  }
}

// A decorator or a base may read annotations and docstrings at once. Others must be handed them.
void Trail::change_notes(Place place) {
  const SourceFile& file = sources_[place.file];
  const SourceStatement& statement = file.code[place.statement];
  const uint32_t owner = class_noted_by(file.code, place.statement);
  if (statement.form == Form::function && has_callee(statement)) return change_statement(place);
  const bool may_be_field =
      statement.form == Form::simple &&
      (file.code[owner].is(Trait::reads_notes) || has_callee(file.code[owner]));
  if (owner != 0 && (may_be_field || effects_.effects_of(file, file.code, owner).is_unknown)) {
    return change_class({file.id, owner});
  }
  if (owner == 0 && statement.form != Form::function) {
    return change_variable(file.id, statement.form == Form::block ? "__doc__" : "__annotations__");
  }
  other_notes.insert(place);
}

// Code that lists a class's members, or computes a name, gets at a method without naming it. That
// matters for its notes in tests, and in files that also read notes.
void Trail::change_scans() {
  for (const NodeId id : sources_.files_naming(any_member)) {
    const SourceFile& file = sources_[id];
    if (file.record.test_match == TestMatch::no && file.sites_of(any_note).empty()) continue;
    for (const Site site : file.sites_of(any_member)) {
      if (!file.ran(site.statement)) continue;
      visit(file, site, {Scope::stand_in, origin_, any_member, Timing::always}, every_use);
    }
  }
}

void Trail::change_holders(Place place) {
  const Statements& code = sources_[place.file].code;
  const std::string_view name = code.name_of(place.statement);
  const uint32_t owner = class_noted_by(code, place.statement);
  constexpr Uses as_value = bit_of(Use::whole) | bit_of(Use::operand);
  if (name.empty()) return;
  if (owner == 0) {
    change_variable(place.file, name, as_value);
  } else if (code[place.statement].form != Form::function || is_dunder(name)) {
    change_class({place.file, owner});
  } else {
    change_member(place.file, name, as_value);
    change_scans();
  }
}

}  // namespace testsift
