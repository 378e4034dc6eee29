#include "lib/select/names/trail.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/paths.h"

namespace testsift {
namespace {

// A trail this long has usually reached everything, and costs more than it can save.
constexpr size_t most_names = 5000;
constexpr size_t units_per_node = 10;

// `KINDS = {"a": Apple}` does not run Apple, though what takes it from there may.
bool only_holds(const SourceStatement& statement, Site site) {
  return site.use == Use::whole && statement.form == Form::simple && !statement.is(Trait::acts) &&
         !calls_something(statement);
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
      reached_(sources_.map().header().test_count),
      is_reached_(sources_.map().header().node_count),
      is_importer_(sources_.map().header().node_count) {}

void Trail::give_up_in(NodeId file, std::string cause) {
  if (!reaches.emplace(file, std::move(cause)).second || is_over_) return;
  const size_t work_before = reached_.steps.size() + reached_.hits.size();
  finder_.add_reach(file, is_reached_, reached_);
  sources_.spend(units_per_node * (reached_.steps.size() + reached_.hits.size() - work_before));
  is_over_ = reached_.count() == sources_.map().header().test_count;
}

void Trail::change_lines(Place function, LineRange lines, Timing outside) {
  if (!changed_lines_.emplace(function.file, lines, outside).second) return;
  const SourceFile& file = sources_[function.file];
  if (file.tested.overlaps(lines)) {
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
  for (const uint32_t index : loading_statements_in(file.code, place.statement)) {
    if (file.code[index].form != Form::function || !file.tested.overlaps(file.body_of(index))) {
      continue;
    }
    changed_functions_[{file.id, index}].add(file.body_of(index));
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
  if (!is_import && sources_[file].record.test_match == TestMatch::by_name) {
    change_stand_in(any_test_module, timing);
  }
  add_computed_importers(sources_[file]);
  change_module(file, timing);
}

// They hold the module as a value. A test file's own tests have loaded it too, but by name.
void Trail::add_computed_importers(const SourceFile& file) {
  if ((file.record.touched_by_tests & Touches::loaded) == 0) return;
  const TestRange own = file.record.own_tests;
  for (const TestId test : sources_.map().touchers(file.id, Touches::loaded)) {
    if (test < own.first || own.end() <= test) haul.add(test);
  }
}

// The variable stands for a module in which something has changed. Where other files know that by
// another name, what they take from it cannot be told apart.
void Trail::change_alias(NodeId file, std::string_view name, Uses uses, Timing timing,
                         bool is_renamed) {
  add_name({Scope::variable, file, name, timing}, uses);
  add_name({Scope::module, file, name, timing}, is_renamed ? every_use : uses);
  change_module(file, timing);
}

// Code that is handed the module, or its package, can get at any name in it.
void Trail::change_module(NodeId file, Timing timing) {
  const std::string_view path = sources_.map().path(file);
  const Name name{Scope::module, file, module_name_of(path), timing};
  if (known_names_.contains(name) && (known_names_[name] & bit_of(Use::whole)) != 0) return;
  add_name(name, bit_of(Use::whole));
  const std::string_view folder =
      name_of(path) == "__init__.py" ? folder_of(folder_of(path)) : folder_of(path);
  if (const auto package = sources_.map().find_file(join_path(folder, "__init__.py"))) {
    enter_importers_of(*package);
    change_module(*package, timing);
  }
}

void Trail::change_member(NodeId file, std::string_view name, Uses uses, Timing timing) {
  add_name({Scope::member, origin_, name, timing}, uses);
  // The body of its class spells it as a variable.
  if (file != new_file) add_name({Scope::variable, file, name, timing}, uses);
}

// A call that enters the method runs its body. Only a test makes one that is meant to be refused.
void Trail::change_signature(NodeId file, std::string_view method) {
  change_member(file, method, every_use & ~bit_of(Use::called), Timing::in_tests);
  add_name({Scope::member_in_tests, origin_, method, Timing::in_tests}, bit_of(Use::called));
  change_stand_in("autospec", Timing::always);  // Such a mock refuses what the method would.
}

void Trail::change_stand_in(std::string_view stand_in, Timing timing) {
  add_name({Scope::stand_in, origin_, stand_in, timing}, every_use);
}

void Trail::add_name(const Name& name, Uses uses) {
  Uses& known = known_names_[name];
  if ((uses & ~known) != 0) pending_names_.emplace_back(name, known |= uses);
}

// Evidence with no statements behind it cannot be narrowed.
void Trail::enter_importers_of(NodeId file) {
  const ImpactMap& map = sources_.map();
  if (is_importer_[file]) return;
  finder_.for_each_importer(file, is_importer_, [&](NodeId node, const NodeRecord& record) {
    sources_.spend(units_per_node);
    if (!map.is_file(node)) return;
    if (sources_.can_follow(node, record)) {
      if ((record.touched_by_tests & Touches::lineless) == 0) return;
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
  while (!pending_names_.empty() && !is_over_) {
    const auto [name, uses] = pending_names_.back();
    pending_names_.pop_back();
    follow_name(name, uses);
    if (known_names_.size() > most_names) throw OverBudget();
  }
  select_changed_lines();
}

void Trail::follow() {
  follow_names();
  while (!changed_functions_.empty() && !is_over_) {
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
  const std::string key = name.scope == Scope::stand_in ? std::string(name.text)
                                                        : index_key(Indexed::outward, name.text);
  for (const NodeId id : name.scope == Scope::variable ? own : sources_.files_naming(key)) {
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
      change_alias(id, name.text, uses, name.timing, false);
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
      // Other code may pass on a test's arguments.
      if (is_text ||
          (file.record.test_match == TestMatch::no && !file.code.mentions(site.statement, "**"))) {
        return false;
      }
      [[fallthrough]];
    case Scope::member:
      if (!is_text) return is_use && Way::own_member <= site.way && site.way <= Way::global_member;
      // A decorator may patch it.
      return is_use &&
             (name.timing != Timing::in_tests || file.code.function_around(site.statement) != 0 ||
              (site.way == Way::path_text && file.code[site.statement].form != Form::simple));
    case Scope::module: {
      // An item binds the module's name. `from module import name` does not.
      const bool is_item =
          site.way == Way::imported ||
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
  const uint32_t function = file.code.function_around(site.statement);
  const LineRange lines = file.code[site.statement].lines;
  if (function == 0) return visit_loading_statement(file, site, name, uses);
  if (name.timing <= Timing::in_tests) {
    change_lines({file.id, function}, lines,
                 name.timing == Timing::always ? Timing::outside_tests : Timing::in_tests);
  } else if (file.outside.overlaps(lines)) {
    trace_work_outside_tests({file.id, function}, name.timing);
  }
}

void Trail::visit_loading_statement(const SourceFile& file, Site site, const Name& name,
                                    Uses uses) {
  const Place place{file.id, site.statement};
  const SourceStatement& statement = file.code[site.statement];
  const std::string_view bound = file.code.name_of(site.statement);
  if (site.use == Use::noted) {
    if (name.timing != Timing::always) return;
    if (file.evaluates_notes()) may_not_load.insert(file.id);
    change_notes(place);
  } else if (statement.form == Form::import && name.scope == Scope::module) {
    change_alias(file.id, bound, uses, name.timing, bound != name.text);
  } else if (statement.form == Form::import || site.use == Use::inherited) {
    if (site.use == Use::inherited && name.timing == Timing::always) may_not_load.insert(file.id);
    // Whether an import succeeds decides what else runs in a `try`.
    const bool may_decide = statement.form == Form::import && name.timing == Timing::always &&
                            (uses & bit_of(Use::called)) != 0;
    if (may_decide && outermost_compound_around(file.code, site.statement) != site.statement) {
      change_statement(place);
    }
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
