#include "lib/select/names/effects.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/select/names/stores.h"

namespace testsift {
namespace {

// Of a function or a class, or of another name for one.
bool is_definition(const SourceStatement& statement) {
  return statement.form == Form::function || statement.form == Form::type ||
         (statement.form == Form::simple && !statement.is(Trait::computes) &&
          statement.mentions.size() == 1);
}

bool is_test_function(const Statements& code, uint32_t index) {
  return code[index].form == Form::function && is_test_name(code.name_of(index));
}

// It will run for the first subclass that a module defines.
bool has_untried_hook(const SourceFile& file, uint32_t type) {
  return std::ranges::any_of(file.definitions_of("__init_subclass__"), [&](uint32_t hook) {
    return file.code.class_around(hook) == type && !file.outside.overlaps(file.body_of(hook));
  });
}

bool is_metaclass(const Statements& code, uint32_t index) {
  return std::ranges::any_of(code[index].mentions, [&](const Mention& mention) {
    return mention.use == Use::inherited &&
           is_listed(code.names.at(mention.name), "type ABCMeta EnumMeta EnumType");
  });
}

// `get_registry()[name] = cls`. A metaclass's other changes are to the class that it makes.
bool may_change_a_result(const Statements& code, uint32_t function) {
  const auto calls_global = [&](const Mention& mention) {
    return mention.use == Use::called &&
           (mention.way == Way::variable || mention.way == Way::global_member) &&
           !is_listed(code.names.at(mention.name), "super setattr getattr list dict set tuple");
  };
  for (uint32_t index = function; index < code[function].end; ++index) {
    if (code[index].is(Trait::changes_unknown) &&
        std::ranges::any_of(code[index].mentions, calls_global)) {
      return true;
    }
  }
  return false;
}

// Other arguments may lead it to a call that the recording never saw it make.
bool may_change_unknown(const SourceFile& file, uint32_t function, const LineSet& lines_run) {
  for (uint32_t index = function; index < file.code[function].end; ++index) {
    const SourceStatement& statement = file.code[index];
    if (statement.is(Trait::changes_unknown) ||
        (statement.is(Trait::drops_result) && !lines_run.overlaps(statement.lines) &&
         !file.code.mentions(index, "warn"))) {
      return true;
    }
  }
  return false;
}

void absorb(Effects& effects, const Effects& more) {
  effects.is_unknown |= more.is_unknown;
  append(effects.writers, more.writers);
}

}  // namespace

std::optional<std::vector<Place>> EffectFinder::resolve(const SourceFile& file,
                                                        const Statements& version,
                                                        uint32_t statement, const Mention& callee) {
  const std::string_view spelt = version.names.at(callee.name);
  const std::string_view root = spelt.substr(0, spelt.find('.'));
  const bool is_dotted = root != spelt;
  std::vector<uint32_t> bindings = loading_definitions_of(version, root);
  std::erase_if(bindings, [&](uint32_t index) {
    const uint32_t owner = version.class_around(index);
    return owner != 0 && owner != version.class_around(statement);
  });
  const bool is_in_marks = is_test_function(version, statement);
  // The call that gave the value is judged by itself.
  if (is_in_marks && root == "()") return std::vector<Place>();
  if (bindings.empty()) return std::nullopt;

  std::vector<Place> places;
  for (const uint32_t index : bindings) {
    const bool is_import = version[index].form == Form::import;
    const std::string_view name = is_import ? name_imported_at(version, index) : root;
    const bool is_ours = is_import
                             ? sources_->has_module(module_imported_by(version, index, file.path))
                             : is_definition(version[index]);
    // The standard library keeps no subclasses, and in a test's marks it only computes values.
    // But cmd.Cmd finds methods, and their docstrings, by itself.
    const bool is_plain = (callee.use == Use::inherited && !spelt.ends_with("Cmd")) || is_in_marks;
    if (!is_ours && is_plain && is_standard_import(version, index)) continue;
    if (!is_ours || (is_dotted && !(is_import && sources_->has_module(name)))) return std::nullopt;
    const size_t count_before = places.size();
    const std::string_view last = is_dotted ? spelt.substr(spelt.rfind('.') + 1) : name;
    calls_->add_meanings(file, last, is_import ? Way::imported : Way::variable, places);
    // A definition that is new is judged as an edit of its own.
    if (places.size() == count_before && (is_import || callee.use != Use::inherited)) {
      return std::nullopt;
    }
  }
  const auto is_known = [&](Place place) {
    return is_definition((*sources_)[place.file].code[place.statement]);
  };
  return std::ranges::all_of(places, is_known) ? std::optional(places) : std::nullopt;
}

void EffectFinder::add_stores(Place function, Effects& effects) {
  const SourceFile& file = (*sources_)[function.file];
  const std::vector<Mention> stores = stores_of(file, function.statement, *sources_);
  if (!stores.empty()) effects.writers.push_back(function);
  for (const Mention& store : stores) {
    effects.is_unknown |=
        store.way == Way::variable && sources_->is_foreign(file, file.code.names.at(store.name));
  }
}

bool EffectFinder::hook_changes_unknown(Place place) {
  const Statements& code = (*sources_)[place.file].code;
  const bool is_meta = is_metaclass(code, place.statement);
  if (!is_meta && code.name_of(place.statement) != "__init_subclass__") return false;
  return std::ranges::any_of(
      calls_->closure_of(place, Calls::Ran::outside).places, [&](Place step) {
        const SourceFile& file = (*sources_)[step.file];
        return file.code[step.statement].form == Form::function &&
               (is_meta ? may_change_a_result(file.code, step.statement)
                        : may_change_unknown(file, step.statement, file.outside));
      });
}

const Effects& EffectFinder::effects_of_calling(Place definition) {
  // A class or decorator that seems to need itself shares its name with another, which is seen too.
  const auto [known, is_new] = known_.try_emplace(definition);
  if (!is_new) return known->second;
  const SourceFile& file = (*sources_)[definition.file];
  const bool is_function = file.code[definition.statement].form == Form::function;
  const LineRange body = is_function ? file.body_of(definition.statement) : LineRange{};
  const bool is_for_tests = is_function && !file.outside.overlaps(body);
  const Calls::Closure& closure =
      calls_->closure_of(definition, is_for_tests ? Calls::Ran::anywhere : Calls::Ran::outside);

  Effects effects = effects_of(file, file.code, definition.statement);
  effects.hooks_change_unknown = effects.changes_unknown;
  // What has never run may do anything, for all that the recording shows.
  effects.is_unknown |= closure.is_too_large || (is_function && !file.ran(body));
  bool runs_own_code = false;
  for (const Place place : closure.places) {
    const SourceFile& holder = (*sources_)[place.file];
    const Form form = holder.code[place.statement].form;
    runs_own_code |= form == Form::function || form == Form::type;
    effects.hooks_change_unknown |= hook_changes_unknown(place);
    if (form == Form::type) effects.is_unknown |= has_untried_hook(holder, place.statement);
    if (form != Form::function) continue;
    add_stores(place, effects);
    effects.changes_unknown |=
        may_change_unknown(holder, place.statement, is_for_tests ? holder.tested : holder.outside);
  }
  effects.is_unknown |= !runs_own_code;
  sort_distinct(effects.writers);
  return known->second = std::move(effects);
}

Effects EffectFinder::effects_of(const SourceFile& file, const Statements& version,
                                 uint32_t statement) {
  Effects effects{.is_unknown = version[statement].is(Trait::acts)};
  for (const Mention& mention : version[statement].mentions) {
    if (mention.way != Way::callee) continue;
    const auto places = resolve(file, version, statement, mention);
    effects.is_unknown |= !places;
    for (const Place place : places.value_or(std::vector<Place>())) {
      const Effects& more = effects_of_calling(place);
      absorb(effects, more);
      // What a test's marks make is that test's own.
      if (is_test_function(version, statement)) continue;
      effects.changes_unknown |=
          mention.use == Use::inherited ? more.hooks_change_unknown : more.changes_unknown;
    }
  }
  return effects;
}

}  // namespace testsift
