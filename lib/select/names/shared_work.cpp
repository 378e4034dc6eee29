// The part of a trail that asks who can reuse what changed lines compute, without running them.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "lib/base/lists.h"
  #include "lib/select/names/tr.h"  // TR
#include "lib/select/names/stores.h"
#include "lib/select/names/trail.h"

namespace testsift {
namespace {

bool is_test_function(const SourceFile& file, uint32_t function) {
  return file.test_functions.contains(file.test_id_of(file.code, function));
}

bool calls_something(const SourceStatement& statement) {
  return std::ranges::count(statement.mentions, Use::called, &Mention::use) != 0;
}

// The test entered it in both orders, and went another way in it.
bool is_guard(const Function& function, const LineSet& varied) {
  return varied.overlaps(function.body) &&
         (function.entry.first == 0 || !varied.overlaps(function.entry));
}

LineSet storing_lines_of(const SourceFile& file, uint32_t function) {
  LineSet lines;
  for (const uint32_t line : file.outline_of(function).storing_lines) lines.add(line);
  return lines.empty() ? LineSet(file.code[function].lines) : lines;
}

// Whether some test made its store in one order of the tests, and found that done in the other.
bool is_seen_to_reuse(const SourceFile& file, uint32_t function) {
  const Function& outline = file.outline_of(function);
  const LineSet storing = storing_lines_of(file, function);
  return std::ranges::any_of(std::views::values(file.varied), [&](const LineSet& varied) {
    return varied.overlaps(storing) && (outline.is_wrapped || is_guard(outline, varied));
  });
}

bool may_keep_across_tests(const SourceFile& file, uint32_t function) {
  const Function& outline = file.outline_of(function);
  if (outline.writes_to_closure_only) return file.may_outlive_test(function);
  // What an instance keeps serves another test only if that has the instance, and then the order
  // of the tests decides which of them fills it.
  if (outline.sharing == Sharing::cached && !outline.is_wrapped) {
    return !outline.storing_lines.empty() && is_seen_to_reuse(file, function);
  }
  return outline.sharing != Sharing::none && outline.sharing != Sharing::fixture;
}

// The tests that left something in a keeper. Its reuse of some lines goes unseen only if enough of
// them ran those lines in both orders: for a cache, the first in each order.
struct Fillers {
  std::vector<TestId> tests;
  std::ptrdiff_t enough = 0;

  [[nodiscard]] bool are_among(const std::vector<TestId>& runners) const {
    const auto is_filler = [&](TestId test) { return std::ranges::binary_search(tests, test); };
    return std::ranges::count_if(runners, is_filler) >= enough;
  }
};

Fillers fillers_of(const SourceFile& file, uint32_t keeper) {
  const Function& function = file.outline_of(keeper);
  const LineSet storing = storing_lines_of(file, keeper);
  Fillers fillers{file.evidence.tests_that_ran(storing),
                  function.consults_state || function.is_wrapped ? 2 : 1};
  if (function.sharing != Sharing::cached || function.is_wrapped) return fillers;
  // The others filled instances of their own.
  std::erase_if(fillers.tests, [&](TestId test) {
    return !file.varied.contains(test) || !file.varied.at(test).overlaps(storing);
  });
  return fillers;
}

// The statements outside functions that call something and that a test ran, or that hold a lambda.
std::vector<uint32_t> loading_calls_of(const SourceFile& file, bool only_tested) {
  std::vector<uint32_t> calls = loading_statements_in(file.code, 0);
  std::erase_if(calls, [&](uint32_t index) {
    const SourceStatement& statement = file.code[index];
    const bool ran = only_tested ? file.tested.overlaps(statement.lines) : file.ran(index);
    return statement.form != Form::simple || !calls_something(statement) || !ran;
  });
  return calls;
}

}  // namespace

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
    give_up_in(file.id, fmt::format("{} ran outside any test, and no name shows for whom", outline.name));
  };
  if (name.empty()) return;
  TRS("outside({})", outline.name)  // TR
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
  TRS("varied({}:{})", TRF(file), lines.first)  // TR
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
    is_reached |= std::ranges::binary_search(file.evidence.tests_that_ran(lines), test);
  }
  return is_reached;
}

void Trail::change_varied_code(const SourceFile& file, TestId test) {
  if (!file.varied.contains(test)) return;
  const LineSet& varied = file.varied.at(test);
  for (const uint32_t function : file.functions) {
    const Function& outline = file.outline_of(function);
    if (!varied.overlaps(outline.body)) continue;
    TRS("reuse({})", outline.name)  // TR
    if (is_guard(outline, varied)) pending_lines_[file.id].add(outline.body);
    if (is_guard(outline, varied)) TRL(file, outline.body)  // TR
    const bool is_entry_varied = outline.entry.first == 0 || varied.overlaps(outline.entry);
    if (is_entry_varied && (outline.is_wrapped || is_skipped_unseen({file.id, function}, test))) {
      change_for_callers({file.id, function});
    }
  }
  // The top of a module that is imported late.
  for (const uint32_t index : loading_statements_in(file.code, 0)) {
    const SourceStatement& statement = file.code[index];
    if (statement.form == Form::simple && has_callee(statement) && varied.overlaps(statement.lines)) {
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

// The order check misses a cache whose first user, in both orders, ran the same lines anyway.
void Trail::find_keepers() {
  const ImpactMap& map = sources_.map();
  if (changed_functions_.empty()) return;
  std::vector<Sharer> sharers;
  for (TestId test = 0; test < map.header().test_count; ++test) {
    if (haul.has(test)) append(sharers, map.sharers(test));
  }
  sort_distinct(sharers);
  for (const Sharer& sharer : sharers) {
    if (!sources_.can_follow(sharer.file, map.node(sharer.file))) continue;
    const SourceFile& file = sources_[sharer.file];
    if (sharer.function < file.functions.size() &&
        may_keep_across_tests(file, file.functions[sharer.function])) {
      consider_keeper({file.id, file.functions[sharer.function]}, sharer.calls_given_code);
    }
    if (sharer.function != 0) continue;
    for (const uint32_t call : loading_calls_of(file, true)) consider_keeper({file.id, call}, false);
  }
  // `get = cache(compute)`, where compute is another file's.
  for (const NodeId id : map.header().unmeasured_sharers) {
    if (!sources_.can_follow(id, map.node(id))) continue;
    for (const uint32_t call : loading_calls_of(sources_[id], false)) consider_keeper({id, call}, false);
  }
  // `defaultdict(compute)`
  for (const Place function : std::vector(std::views::keys(changed_functions_).begin(),
                                          std::views::keys(changed_functions_).end())) {
    const SourceFile& file = sources_[function.file];
    const Function& outline = file.outline_of(function.statement);
    if (outline.sharing == Sharing::cached && may_keep_across_tests(file, function.statement)) keep(function);
    const std::string_view name = file.code.name_of(function.statement);
    for (const NodeId id : sources_.files_naming(name)) {
      if (!holds(sources_[id].outline.handed_names, name)) continue;
      for (const Site site : sources_[id].sites_of(name)) {
        const Statements& code = sources_[id].code;
        if (site.use == Use::whole && site.way <= Way::global_member &&
            code.function_around(site.statement) == 0 && calls_something(code[site.statement])) {
          change_statement({id, site.statement});
        }
      }
    }
  }
}

void Trail::consider_keeper(Place keeper, bool calls_given_code) {
  if (keepers_.contains(keeper)) return;
  const SourceFile& file = sources_[keeper.file];
  const bool is_function = file.code[keeper.statement].form == Form::function;
  const Fillers fillers = is_function ? fillers_of(file, keeper.statement) : Fillers{};
  std::vector<Place> callers;
  const bool may_keep = std::ranges::any_of(changed_functions_, [&](const auto& changed) {
    const SourceFile& holder = sources_[changed.first.file];
    if (is_test_function(holder, changed.first.statement) ||
        !fillers.are_among(holder.evidence.tests_that_ran(changed.second))) {
      return false;
    }
    if (callers.empty()) {
      if (calls_given_code && is_seen_to_reuse(file, keeper.statement)) callers = callers_handing_code_to(keeper);
      callers.push_back(keeper);
    }
    return std::ranges::any_of(callers,
                               [&](Place caller) { return calls_.may_run(caller, changed.first); });
  });
  if (!may_keep) return;
  TRS("keeper({}:{},given={})", TRF(file), file.code[keeper.statement].lines.first, calls_given_code)  // TR
  if (is_function) return keep(keeper);
  keepers_.insert(keeper);
  change_statement(keeper);
}

// `@memoize def rate()`, `cache.get(key, load)`, `Lazy(load)`
std::vector<Place> Trail::callers_handing_code_to(Place keeper) {
  const Statements& code = sources_[keeper.file].code;
  std::vector<Place> callers;
  for (const uint32_t named : {keeper.statement, code.class_around(keeper.statement)}) {
    const std::string_view name = code.name_of(named);
    if (name.empty() || is_dunder(name)) continue;
    for (const NodeId id : sources_.files_naming(name)) {
      const SourceFile& file = sources_[id];
      for (const Site site : file.sites_of(name)) {
        if (site.use != Use::called || site.way > Way::global_member) continue;
        // What it hands over may be a local, so all that the function around it names may be meant.
        const uint32_t function = file.code.function_around(site.statement);
        if (file.ran(site.statement)) callers.push_back({id, function == 0 ? site.statement : function});
      }
    }
  }
  return callers;
}

// A test gets at what the function kept by calling it, or by reading where it stored that.
void Trail::keep(Place function) {
  if (!keepers_.insert(function).second) return;
  TrScope k(fmt::format("keep({})", sources_[function.file].outline_of(function.statement).name));  // TR
  const SourceFile& file = sources_[function.file];
  const Function& outline = file.outline_of(function.statement);
  if (outline.sharing == Sharing::cached || is_seen_to_reuse(file, function.statement)) {
    change_any_code_in(function);
  }
  TRS("stored({})", outline.name)  // TR
  if (outline.is_wrapped) change_for_callers(function);
  change_what_is_stored(function, Timing::in_tests);
}

void Trail::change_what_calls_store(const SourceFile& file, const Statements& version, uint32_t top) {
  std::vector<Place> callees;
  for (uint32_t index = top; index < version[top].end; ++index) {
    for (const Mention& mention : version[index].mentions) {
      if (mention.use != Use::called || mention.way == Way::local_member || mention.way > Way::global_member) continue;
      const std::string_view name = version.names.at(mention.name);
      calls_.add_meanings(file, name, mention.way == Way::own_member ? mention.way : Way::imported, callees);
    }
  }
  for (const Place callee : callees) {
    const SourceFile& holder = sources_[callee.file];
    if (holder.code[callee.statement].form == Form::function &&
        writes_state(holder.outline_of(callee.statement))) {
      change_what_is_stored(callee, Timing::in_tests);
    }
  }
}

void Trail::change_what_is_stored(Place function, Timing timing, bool is_defining) {
  const SourceFile& file = sources_[function.file];
  TRS("stores({})", file.outline_of(function.statement).name)  // TR
  for (const Mention& store : stores_of(file, function.statement)) {
    const std::string_view name = file.code.names.at(store.name);
    if (store.way != Way::variable) {
      const bool is_part = is_defining && store.use == Use::stored && store.way != Way::global_member;
      if (!is_part) change_member(file.id, name, every_use, timing);
      continue;
    }
    if (store.use == Use::stored) change_variable(file.id, name, every_use, timing);
    change_values_named(file, name, timing);
  }
}

// Whatever the variable holds may be different inside. Functions, classes and modules are not.
void Trail::change_values_named(const SourceFile& file, std::string_view name, Timing timing) {
  for (const uint32_t definition : file.definitions_of(name)) {
    const Form form = file.code[definition].form;
    if (form == Form::simple && file.code.class_around(definition) == 0) {
change_variable(file.id, name, every_use, timing);
}
    if (form == Form::import) change_imported_variable(file, definition, timing);
  }
}

void Trail::change_imported_variable(const SourceFile& file, uint32_t item, Timing timing) {
  for (const Mention& mention : file.code[item].mentions) {
    if (mention.way != Way::imported) continue;
    const std::string_view name = file.code.names.at(mention.name);
    for (const Place place : sources_.definitions_of(name)) {
      if (sources_[place.file].code[place.statement].form == Form::simple) {
        change_variable(place.file, name, every_use, timing);
      }
    }
  }
}

}  // namespace testsift
