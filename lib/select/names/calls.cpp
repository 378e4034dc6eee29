#include "lib/select/names/calls.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// Code that may run this many functions is taken to run all, which bounds the time.
constexpr size_t largest_closure = 2000;

// On a value of unknown type, these are taken for those of strings and collections.
constexpr std::string_view methods_of_builtins =
    "add append clear copy extend format get insert items join keys pop remove replace setdefault "
    "sort split update values";

// What making an instance or a subclass runs.
bool is_constructor(std::string_view name) {
  return is_listed(name, "__init__ __new__ __post_init__ __init_subclass__ __set_name__");
}

}  // namespace

bool Calls::may_run(Place start, Place function) {
  const Closure& closure = closure_of(start, Ran::anywhere);
  return closure.is_too_large || closure.places.contains(function);
}

const Calls::Closure& Calls::closure_of(Place start, Ran ran) {
  const auto [found, is_new] = closures_.try_emplace({start, ran}, Closure{{start}});
  Closure& closure = found->second;
  for (std::vector<Place> pending(is_new ? 1 : 0, start); !pending.empty();) {
    const Place place = pending.back();
    pending.pop_back();
    for (const Place next : steps_from(place, ran)) {
      if (closure.places.insert(next).second) pending.push_back(next);
    }
    closure.is_too_large = closure.places.size() > largest_closure;
    if (closure.is_too_large) break;
  }
  return closure;
}

const std::vector<Place>& Calls::steps_from(Place place, Ran ran) {
  const auto [known, is_new] = steps_.try_emplace({place, ran});
  std::vector<Place>& steps = known->second;
  if (!is_new) return steps;
  const SourceFile& file = (*sources_)[place.file];
  const bool is_class = file.code[place.statement].form == Form::type;
  for (const uint32_t member :
       is_class ? file.code.children(place.statement + 1) : std::vector<uint32_t>()) {
    if (is_constructor(file.code.name_of(member))) steps.push_back({place.file, member});
  }
  const uint32_t end = is_class ? place.statement + 1 : file.code[place.statement].end;
  for (uint32_t index = place.statement; index < end; ++index) {
    if (!file.ran(index)) continue;
    for (const Mention& mention : file.code[index].mentions) {
      if (mention.use == Use::noted || mention.use == Use::tested) continue;
      if (mention.way == Way::global_member && sources_->has_foreign_roots_only(file, index))
        continue;
      const std::string_view name = file.code.names.at(mention.name);
      if (mention.way != Way::local_member) {
        add_meanings(file, name, mention.way, steps);
      } else if (!is_listed(name, methods_of_builtins)) {
        add_members(name, mention.use, steps);
      }
    }
  }
  std::erase_if(steps, [&](Place step) {
    const SourceFile& holder = (*sources_)[step.file];
    return ran == Ran::outside && holder.code[step.statement].form == Form::function &&
           !holder.outside.overlaps(holder.body_of(step.statement));
  });
  sort_distinct(steps);
  return steps;
}

// A member that is only read runs nothing, unless it is a property.
void Calls::add_members(std::string_view name, Use use, std::vector<Place>& places) {
  if (is_constructor(name)) return;
  for (const Place place : sources_->definitions_of(name)) {
    const Statements& code = (*sources_)[place.file].code;
    const bool may_run = use == Use::called || code.mentions(place.statement, "property") ||
                         code.mentions(place.statement, "cached_property");
    if (may_run && code.class_around(place.statement) != 0) places.push_back(place);
  }
}

void Calls::add_meanings(const SourceFile& file, std::string_view name, Way way,
                         std::vector<Place>& places) {
  if (way == Way::variable) {
    for (const uint32_t statement : file.definitions_of(name)) {
      if (file.code.class_around(statement) == 0) places.push_back({file.id, statement});
    }
    return;
  }
  // `super().__init__()` means a base's, to which the class's own statement leads.
  if (way > Way::imported || is_constructor(name)) return;
  for (const Place place : sources_->definitions_of(name)) {
    const SourceFile& holder = (*sources_)[place.file];
    const bool is_member = holder.code.class_around(place.statement) != 0;
    const bool fits = way == Way::global_member || is_member != (way == Way::imported);
    if (fits && holder.code[place.statement].form != Form::import) places.push_back(place);
  }
}

}  // namespace testsift
