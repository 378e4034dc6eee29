#include "lib/select/names/trail.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/lists.h"
  #include "lib/select/names/tr.h"  // TR
#include "lib/select/names/test_files.h"

namespace testsift {
namespace {

// A trail this long has usually reached everything, and costs more than it can save.
constexpr size_t most_names = 5000;

// Whatever is in a `try` or a loop decides what else in it runs.
uint32_t outermost_compound_around(const Statements& code, uint32_t index) {
  for (uint32_t at = index; at != 0; at = code[at].parent) {
    if (code[at].form == Form::compound) index = at;
  }
  return index;
}

// `KINDS = {"a": Apple}` does not run Apple, though what takes it from there may.
bool only_holds(const SourceStatement& statement, Site site) {
  return site.use == Use::whole && statement.form == Form::simple && !statement.is(Trait::acts) &&
         !calls_something(statement);
}

uint32_t class_noted_by(const Statements& code, uint32_t index) {
  return code[index].form == Form::type ? index : code.class_around(index);
}

bool holds_tests(const SourceFile& file, uint32_t type) {
  return file.has_tests_under(file.test_id_of(file.code, type)) ||
         (file.record.test_match != TestMatch::no && file.code.name_of(type).starts_with("Test"));
}

}  // namespace

Trail::Trail(NameContext& context, NodeId origin)
    : haul(context.sources.map().header().test_count),
      sources_(context.sources),
      calls_(context.calls),
      effects_(context.effects),
      keepers_(context.keepers),
      finder_(*context.finder),
      origin_(origin),
      is_importer_(sources_.map().header().node_count) {}

void Trail::give_up_in(NodeId file, std::string cause) {
  if (!reaches.contains(file)) TRP("GIVEUP {}", cause)  // TR
  reaches.try_emplace(file, std::move(cause));
}

void Trail::change_lines(Place function, LineRange lines, Timing outside) {
  if (!changed_lines_.emplace(function.file, lines, outside).second) return;
  const SourceFile& file = sources_[function.file];
  if (file.tested.overlaps(lines)) {
  TRL(file, lines)  // TR
    pending_lines_[file.id].add(lines);
    changed_functions_[function].add(lines);
    find_reusers(file, lines);
  }
  if (outside != Timing::in_tests && file.outside.overlaps(lines)) {
    trace_work_outside_tests(function, outside);
  }
}

// The tests that ran the statement, or a function in it, may now get other results from it.
void Trail::change_any_code_in(Place place) {
  const SourceFile& file = sources_[place.file];
  pending_lines_[file.id].add(file.code[place.statement].lines);
  TRL(file, file.code[place.statement].lines)  // TR
  for (const uint32_t index : loading_statements_in(file.code, place.statement)) {
    if (file.code[index].form != Form::function || !file.tested.overlaps(file.body_of(index))) {
      continue;
    }
    changed_functions_[{file.id, index}].add(file.body_of(index));
  }
}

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
    if (statement.form == Form::simple && has_callee(statement)) change_arguments({file.id, index});
    change_bindings({file.id, index}, every_use, Timing::always);
    if (statement.form == Form::function) {
      change_lines({file.id, index}, file.body_of(index), Timing::outside_tests);
      // Its decorators may now give a test other parameters.
      if (file.record.test_match != TestMatch::no || statement.is(Trait::fixture)) {
        select_by_function(file, statement.lines);
      }
      std::string id = file.test_id_of(file.code, index);
      if (file.test_functions.contains(id)) haul.functions.insert(std::move(id));
    }
  }
}

bool Trail::change_effects(const SourceFile& file, const Statements& version, uint32_t statement) {
  const Effects effects = effects_.effects_of(file, version, statement);
  if (effects.is_unknown) return false;
  for (const Place writer : effects.writers) change_what_is_stored(writer, Timing::always, true);
  return true;
}

void Trail::select_by_function(const SourceFile& file, LineRange lines) {
  for (const TestId test : file.evidence.tests_that_ran(LineSet(lines))) {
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
      if (statement.form != Form::function && timing == Timing::always && (uses & bit_of(Use::called)) != 0) {
        give_up_if_pytest_reads(file, name);
      }
      change_variable(file.id, name, uses, timing, statement.form == Form::import);
    } else if (timing >= Timing::outside_tests && !is_dunder(name)) {
      change_member(file.id, name, every_use, timing);
    } else if (statement.form == Form::function && !is_dunder(name)) {
      change_signature(file.id, name);
    } else {
      change_class_member({file.id, owner}, name);
    }
  }
}

void Trail::give_up_if_pytest_reads(const SourceFile& file, std::string_view name) {
  if (is_read_by_pytest(file, name)) give_up_in(file.id, fmt::format("pytest may use {}", name));
}

// `DONE = fill(TABLE)` may now leave other things in TABLE.
void Trail::change_arguments(Place place) {
  const SourceFile& file = sources_[place.file];
  for (const Mention& mention : file.code[place.statement].mentions) {
    if (mention.use != Use::whole || mention.way > Way::global_member) continue;
    const std::string_view name = file.code.names.at(mention.name);
    if (mention.way == Way::variable) change_values_named(file, name, Timing::always);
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
  change_class_name(place, uses);
}

void Trail::change_class_member(Place type, std::string_view name) {
  const SourceFile& file = sources_[type.file];
  const std::string prefix = file.test_id_of(file.code, type.statement) + "::";
  auto test = file.test_functions.lower_bound(prefix);
  const auto is_member = [&] {
    return test != file.test_functions.end() && test->first.starts_with(prefix);
  };
  if (!is_member() || may_matter_to_pytest(name) || name.starts_with("__")) return change_class(type);
  for (; is_member(); ++test) haul.functions.emplace(test->first);
  change_any_code_in(type);
  change_class_name(type, member_uses);
}

void Trail::change_class_name(Place place, Uses uses, Timing timing) {
  const Statements& code = sources_[place.file].code;
  if (code.class_around(place.statement) == 0) {
    change_variable(place.file, code.name_of(place.statement), uses, timing);
  } else {
    change_class_member({place.file, code.class_around(place.statement)}, code.name_of(place.statement));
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
  const bool may_be_field = statement.form == Form::simple &&
                            (file.code[owner].is(Trait::reads_notes) || has_callee(file.code[owner]));
  if (owner != 0 && (may_be_field || effects_.effects_of(file, file.code, owner).is_unknown)) {
    return change_class({file.id, owner});
  }
  if (owner == 0 && statement.form != Form::function) {
    return change_variable(file.id, statement.form == Form::block ? "__doc__" : "__annotations__");
  }
  other_notes.insert(place);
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
    change_member(place.file, name, as_value, Timing::in_tests);
  }
}

void Trail::change_variable(NodeId file, std::string_view name, Uses uses, Timing timing,
                            bool is_import) {
  // It lists names that are followed anyway. Star imports are taken to bind them all.
  if (name == "__all__" && file != origin_) return;
  enter_importers_of(file);
  add_name({Scope::variable, file, name, timing}, uses);
  add_name({is_import ? Scope::import : Scope::definition, file, name, timing}, uses);
  add_name({Scope::variable, file, any_variable, timing}, every_use);
  change_stand_in(any_module, timing);
  add_computed_importers(sources_[file]);
  // Code that is handed the module can get at any name in it.
  add_name({Scope::module, file, module_name_of(sources_[file].path), timing}, bit_of(Use::whole));
}

// They hold the module as a value. A test file's own tests have loaded it too, but by name.
void Trail::add_computed_importers(const SourceFile& file) {
  if ((file.record.touched_by_tests & Touches::loaded) == 0) return;
  const TestRange own = file.record.own_tests;
  if (sources_.map().touchers(file.id, Touches::loaded).size() > own.count + 100) TRP("loaded {}", file.path)  // TR
  for (const TestId test : sources_.map().touchers(file.id, Touches::loaded)) {
    if (test < own.first || own.end() <= test) haul.add(test);
  }
}

// The variable stands for a module in which something has changed.
void Trail::change_alias(NodeId file, std::string_view name, Timing timing) {
  add_name({Scope::variable, file, name, timing}, bit_of(Use::whole));
  add_name({Scope::module, file, name, timing}, bit_of(Use::whole));
}

void Trail::change_member(NodeId file, std::string_view name, Uses uses, Timing timing) {
  add_name({Scope::member, origin_, name, timing}, uses);
  // The body of its class spells it as a variable.
  add_name({Scope::variable, file, name, timing}, uses);
}

// A call that enters the method runs its body. Only a test makes one that is meant to be refused.
void Trail::change_signature(NodeId file, std::string_view method) {
  change_member(file, method, every_use & ~bit_of(Use::called), Timing::in_tests);
  add_name({Scope::member_in_tests, origin_, method, Timing::in_tests}, bit_of(Use::called));
}

void Trail::change_stand_in(std::string_view stand_in, Timing timing) {
  add_name({Scope::stand_in, origin_, stand_in, timing}, every_use);
}

void Trail::add_name(const Name& name, Uses uses) {
  Uses& known = known_names_[name];
  tr_chains.try_emplace(TRK(name), tr_chain);  // TR
  if ((uses & ~known) != 0) pending_names_.emplace_back(name, known |= uses);
}

// Evidence with no statements behind it cannot be narrowed.
void Trail::enter_importers_of(NodeId file) {
  const ImpactMap& map = sources_.map();
  if (is_importer_[file]) return;
  finder_.for_each_importer(file, is_importer_, [&](NodeId node, const NodeRecord& record) {
    if (!map.is_file(node)) return;
    if (sources_.can_follow(node, record)) {
      if ((record.touched_by_tests & Touches::lineless) == 0) return;
      TRP("lineless {}", map.path(node))  // TR
      haul.add_all(map.touchers(node, Touches::lineless));
    } else if (record.touched_by_tests != 0 || record.touched_outside != 0 ||
               !record.own_tests.empty()) {
      // An empty __init__.py has no line to run, and none that could use a name.
      if (map.outline(node).line_count == 0 && record.own_tests.empty()) return;
      give_up_in(node, fmt::format("the map has no statements of {}", map.path(node)));
    }
  });
}

void Trail::follow_names() {
  while (!pending_names_.empty() && !reaches.contains(origin_)) {
    const auto [name, uses] = pending_names_.back();
    pending_names_.pop_back();
    tr_chain = tr_chains[TRK(name)]; TRS("{}:{}/{}/t{}", "VDIMmtS"[int(name.scope)], name.text, uses, int(name.timing))  // TR
    follow_name(name, uses);
    if (known_names_.size() > most_names) give_up_in(origin_, "too many names depend on it");
  }
  select_changed_lines();
}

void Trail::follow() {
  follow_names();
  while (!changed_functions_.empty() && haul.count() < sources_.map().header().test_count) {
    tr_chain = "keepers";  // TR
    find_keepers();
    follow_names();
  }
}

void Trail::select_changed_lines() {
  for (const auto& [file, lines] : std::exchange(pending_lines_, {})) {
    const auto [step, is_new] = steps_.try_emplace(file, haul.steps.size());
    if (is_new) haul.steps.push_back({file, Haul::direct});
    haul.add_all(sources_[file].evidence.tests_that_ran(lines), step->second);
  }
}

void Trail::follow_name(const Name& name, Uses uses) {
  const std::vector<NodeId> own = {name.file};
  for (const NodeId id : name.scope == Scope::variable ? own : sources_.files_naming(name.text)) {
    const bool needs_import = Scope::definition <= name.scope && name.scope <= Scope::module;
    if (needs_import && !is_importer_[id]) continue;
    const SourceFile& file = sources_[id];
    for (const Site site : file.sites_of(name.text)) {
      if (means(name, uses, file, site) && file.ran(site.statement)) visit(file, site, name, uses);
    }
  }
  if (name.scope != Scope::definition && name.scope != Scope::import &&
      name.scope != Scope::module) {
    return;
  }
  // `from module import *` binds the name again, or the name of a submodule.
  for (const NodeId id : sources_.star_importers_of(name.file)) {
    if (name.scope == Scope::module) {
      change_alias(id, name.text, name.timing);
    } else {
      give_up_if_pytest_reads(sources_[id], name.text);
      change_variable(id, name.text, uses, name.timing, true);
    }
  }
}

bool Trail::means(const Name& name, Uses uses, const SourceFile& file, Site site) {
  const bool is_use = (uses & bit_of(site.use)) != 0;
  const auto is_through_module = [&] {
    return is_use && site.way == Way::global_member &&
           sources_.may_name_through_module(file, site.statement);
  };
  const bool is_text = site.way == Way::path_text || site.way == Way::word;
  switch (name.scope) {
    case Scope::variable:
    case Scope::stand_in:
      return site.way == Way::variable && is_use;
    case Scope::member_in_tests:
      if (file.record.test_match == TestMatch::no || is_text) return false;
      [[fallthrough]];
    case Scope::member:
      if (is_text && name.timing == Timing::in_tests && file.code.function_around(site.statement) == 0) return false;
      return is_use && (is_text || (Way::own_member <= site.way && site.way <= Way::global_member));
    case Scope::module: {
      // An item binds the module's name. `from module import name` does not.
      const bool is_item = site.way == Way::imported ||
                           (site.way == Way::module && file.code[site.statement].end == site.statement + 1);
      return is_item ? sources_.imports(file.id, name.file) : is_through_module();
    }
    case Scope::definition:
      // A string may be an annotation, or code that imports the name.
      if (is_use && site.way == Way::word) {
        return site.use == Use::noted || file.code.mentions(site.statement, "import");
      }
      break;
    case Scope::import:
      break;
  }
  const std::string_view module = module_name_of(sources_[name.file].path);
  if (site.way == Way::imported) {
    return module_imported_by(file.code, site.statement, file.path) == module;
  }
  if (!is_use || (site.way != Way::path_text && site.way != Way::global_member)) return false;
  // A bare string may be looked up in the module later.
  const bool may_be_key = site.way == Way::path_text && (uses & bit_of(Use::called)) != 0 &&
                          (name.scope == Scope::definition || file.id == name.file);
  // A package may pass the module on under another name.
  const bool may_be_renamed = name.scope == Scope::definition && is_through_module();
  return may_be_key || may_be_renamed || names_module(file, site.statement, module);
}

void Trail::visit(const SourceFile& file, Site site, const Name& name, Uses uses) {
  TRS("{}:{}", TRF(file), file.code[site.statement].lines.first)  // TR
  const uint32_t function = file.code.function_around(site.statement);
  const LineRange lines = file.code[site.statement].lines;
  if (function == 0) return visit_loading_statement(file, site, name, uses);
  if (name.timing <= Timing::in_tests) {
    change_lines({file.id, function}, lines, name.timing == Timing::always ? Timing::outside_tests : Timing::in_tests);
  } else if (file.outside.overlaps(lines)) {
    trace_work_outside_tests({file.id, function}, name.timing);
  }
}

void Trail::visit_loading_statement(const SourceFile& file, Site site, const Name& name, Uses uses) {
  const Place place{file.id, site.statement};
  const SourceStatement& statement = file.code[site.statement];
  const std::string_view bound = file.code.name_of(site.statement);
  if (site.use == Use::noted) {
    if (name.timing == Timing::always) change_notes(place);
  } else if (statement.form == Form::import && name.scope == Scope::module) {
    change_alias(file.id, bound, name.timing);
  } else if (statement.form == Form::import || site.use == Use::inherited) {
    change_bindings(place, uses, name.timing);
  } else if (name.timing >= Timing::outside_tests && only_holds(statement, site)) {
    change_bindings(place, every_use, name.timing);
  } else if (name.timing == Timing::in_tests && site.use == Use::called &&
             !file.tested.overlaps(statement.lines)) {
    return;
  } else if (name.timing == Timing::edited_outside_tests && bound != "__all__") {
    give_up_in(file.id, fmt::format("line {} of {} runs the edit when it loads",
                                    statement.lines.first, file.path));
  } else if (bound != "__all__") {
    change_statement(place);
  }
}

}  // namespace testsift
