#include "lib/select/names/calls.h"

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// Code that may run this many functions is taken to run all, which bounds the time.
constexpr size_t largest_closure = 2000;
constexpr size_t units_per_step = 10;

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
  if (const auto known = closures_.find({start, ran}); known != closures_.end()) {
    return known->second;
  }
  std::optional<std::set<Place>> places = walk_from(start, ran);
  return closures_[{start, ran}] =
             places ? Closure{std::move(*places)} : Closure{.is_too_large = true};
}

std::optional<std::set<Place>> Calls::walk_from(Place start, Ran ran) {
  std::set<Place> places = {start};
  std::set<Namesakes> names;
  std::vector<Place> pending = {start};
  const auto enter = [&](std::span<const Place> steps) {
    sources_->spend(units_per_step * steps.size());
    for (const Place step : steps) {
      const SourceFile& holder = (*sources_)[step.file];
      const bool is_left_out = ran == Ran::outside &&
                               holder.code[step.statement].form == Form::function &&
                               !holder.outside.overlaps(holder.body_of(step.statement));
      if (!is_left_out && places.insert(step).second) pending.push_back(step);
    }
  };
  while (!pending.empty()) {
    const Place place = pending.back();
    pending.pop_back();
    const auto known = closures_.find({place, ran});
    if (known != closures_.end() && known->second.is_too_large) return std::nullopt;
    const Steps& steps = steps_from(place);
    enter(steps.places);
    for (const Namesakes& namesakes : steps.names) {
      if (!names.insert(namesakes).second) continue;
      // The index shows that without a look at each file.
      const size_t files =
          sources_->files_naming(index_key(namesakes.where, namesakes.name)).size();
      if (files > largest_closure && !namesakes.is_only_read) return std::nullopt;
      enter(places_of(namesakes));
    }
    if (places.size() > largest_closure) return std::nullopt;
  }
  return places;
}

const Calls::Steps& Calls::steps_from(Place place) {
  const auto [known, is_new] = steps_.try_emplace(place);
  Steps& steps = known->second;
  if (!is_new) return steps;
  const SourceFile& file = (*sources_)[place.file];
  const bool is_class = file.code[place.statement].form == Form::type;
  for (const uint32_t member :
       is_class ? file.code.children(place.statement + 1) : std::vector<uint32_t>()) {
    const std::string_view name = file.code.name_of(member);
    if (is_constructor(name) || name == "__call__") steps.places.push_back({place.file, member});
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
        add_steps(file, name, mention.way, steps);
      } else if (!is_listed(name, methods_of_builtins) && !is_constructor(name)) {
        steps.names.push_back({name, Indexed::member, mention.use != Use::called});
      }
    }
  }
  sort_distinct(steps.places);
  sort_distinct(steps.names);
  return steps;
}

void Calls::add_steps(const SourceFile& file, std::string_view name, Way way, Steps& steps) {
  if (way == Way::variable) {
    for (const uint32_t statement : file.definitions_of(name)) {
      if (file.code.class_around(statement) == 0) steps.places.push_back({file.id, statement});
    }
    return;
  }
  // `super().__init__()` means a base's, to which the class's own statement leads.
  if (way > Way::imported || is_constructor(name)) return;
  if (way != Way::imported) steps.names.push_back({name, Indexed::member});
  if (way == Way::imported || way == Way::global_member) {
    steps.names.push_back({name, Indexed::global});
  }
}

// A member that is only read runs nothing, unless it is a property.
std::vector<Place> Calls::places_of(const Namesakes& namesakes) {
  std::vector<Place> places = sources_->definitions_of(namesakes.name, namesakes.where);
  if (!namesakes.is_only_read) return places;
  std::erase_if(places, [&](Place place) {
    const Statements& code = (*sources_)[place.file].code;
    return !code.mentions(place.statement, "property") &&
           !code.mentions(place.statement, "cached_property");
  });
  return places;
}

void Calls::add_meanings(const SourceFile& file, std::string_view name, Way way,
                         std::vector<Place>& places) {
  Steps steps;
  add_steps(file, name, way, steps);
  append(places, steps.places);
  for (const Namesakes& namesakes : steps.names) append(places, places_of(namesakes));
}

}  // namespace testsift
