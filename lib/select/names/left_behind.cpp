// The part of a trail that follows what code leaves behind for later tests.

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/select/names/stores.h"
#include "lib/select/names/trail.h"

namespace testsift {
namespace {

// Without the arguments, where it is a call such as `a.b.clear(c.d)`.
std::vector<Mention> mentions_of_target(const Statements& code, uint32_t index) {
  std::vector<std::string_view> parts;
  for (const Mention& mention : code[index].mentions) {
    if (mention.way == Way::callee) append(parts, split(code.names.at(mention.name), '.'));
  }
  std::vector<Mention> mentions = code[index].mentions;
  if (!code[index].is(Trait::drops_result) || parts.size() < 2) return mentions;
  std::erase_if(mentions, [&](const Mention& mention) {
    return mention.way != Way::path_text && !holds(parts, code.names.at(mention.name));
  });
  return mentions;
}

}  // namespace

void Trail::add_callees(const Statements& code, uint32_t top, Callers callers,
                        std::vector<Place>& callees) {
  for (uint32_t index = top; index < code[top].end; ++index) {
    if (callers == Callers::commands && !code[index].is(Trait::drops_result)) continue;
    for (const Mention& mention : code[index].mentions) {
      const bool is_own = mention.way == Way::own_member && callers == Callers::all;
      if (mention.use == Use::called &&
          (is_own || mention.way == Way::variable || mention.way == Way::global_member)) {
        append(callees, sources_.definitions_of(code.names.at(mention.name),
                                                is_own ? Indexed::member : Indexed::global));
      }
    }
  }
}

void Trail::change_what_edit_stores(const Version& version, uint32_t top, Callers callers,
                                    Timing timing) {
  for (uint32_t index = top; index < version.code[top].end; ++index) {
    if (version.code[index].is(Trait::changes_global)) change_targets(version, index, timing);
  }
  std::vector<Place> pending;
  add_callees(version.code, top, callers, pending);
  while (!pending.empty()) {
    const Place callee = pending.back();
    pending.pop_back();
    const SourceFile& holder = sources_[callee.file];
    if (holder.code[callee.statement].form != Form::function || !called_.insert(callee).second) {
      continue;
    }
    if (writes_state(holder.outline_of(callee.statement))) change_what_is_stored(callee, timing);
    add_callees(holder.code, callee.statement, Callers::commands, pending);
  }
}

void Trail::change_targets(const Version& version, uint32_t statement, Timing timing) {
  const Statements& code = version.code;
  const std::vector<Mention> mentions = mentions_of_target(code, statement);
  const auto is_root = [](const Mention& mention) {
    return mention.way == Way::variable && mention.use != Use::called;
  };
  const bool is_ours = std::ranges::any_of(mentions, [&](const Mention& mention) {
    return is_root(mention) &&
           !sources_.are_foreign_imports(code, version.path,
                                         loading_definitions_of(code, code.names.at(mention.name)));
  });
  // Whoever reads an environment variable spells its name too.
  const bool has_keys = code.mentions(statement, "environ");
  const bool is_by_text = code.mentions(statement, "setattr");
  for (const Mention& mention : mentions) {
    const std::string_view name = code.names.at(mention.name);
    if (is_root(mention) && mention.use != Use::whole) {
      change_values_named(version.file, code, name, timing);
    } else if (mention.way == Way::path_text && (has_keys || is_by_text)) {
      change_stored_member(version.file, is_by_text ? Way::global_member : mention.way, name,
                           timing);
    } else if (mention.way == Way::global_member &&
               (mention.use == Use::stored || (is_ours && mention.use == Use::operand))) {
      change_stored_member(version.file, mention.way, name, timing);
    }
  }
}

void Trail::change_what_is_stored(Place function, Timing timing, bool is_defining) {
  const SourceFile& file = sources_[function.file];
  for (const Mention& store : stores_of(file, function.statement, sources_)) {
    const std::string_view name = file.code.names.at(store.name);
    if (store.way != Way::variable) {
      const bool is_part =
          is_defining && store.use == Use::stored && store.way != Way::global_member;
      if (!is_part) change_stored_member(file.id, store.way, name, timing);
      continue;
    }
    if (store.use == Use::stored) change_variable(file.id, name, every_use, timing);
    change_values_named(file.id, file.code, name, timing);
  }
}

// Whatever the variable holds may be different inside. Functions, classes and modules are not.
void Trail::change_values_named(NodeId file, const Statements& code, std::string_view name,
                                Timing timing) {
  sources_.spend(code.list.size());
  for (const uint32_t definition : loading_definitions_of(code, name)) {
    if (file != new_file && code[definition].form == Form::simple &&
        code.class_around(definition) == 0) {
      change_variable(file, name, every_use, timing);
    }
    for (const Mention& mention : code[definition].mentions) {
      if (mention.way == Way::imported) change_variables_named(code.names.at(mention.name), timing);
    }
  }
}

void Trail::change_variables_named(std::string_view name, Timing timing) {
  for (const Place place : sources_.definitions_of(name, Indexed::global)) {
    if (sources_[place.file].code[place.statement].form == Form::simple) {
      change_variable(place.file, name, every_use, timing);
    }
  }
}

// The module that has `settings.DEBUG` spells it as a variable.
void Trail::change_stored_member(NodeId file, Way way, std::string_view name, Timing timing) {
  change_member(file, name, every_use, timing);
  if (way == Way::global_member) change_variables_named(name, timing);
}

}  // namespace testsift
