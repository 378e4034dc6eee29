#include "lib/select/names/narrow.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/select/names/load_failures.h"
#include "lib/select/names/loading.h"
#include "lib/select/names/notes.h"
#include "lib/select/names/test_files.h"

namespace testsift {
namespace {

using Kind = Difference::Kind;

std::vector<std::string_view> names_called_by(const Statements& code, uint32_t index) {
  std::vector<std::string_view> names;
  for (const Mention& mention : code[index].mentions) {
    if (mention.use == Use::called) names.push_back(code.names.at(mention.name));
  }
  sort_distinct(names);
  return names;
}

// For a statement outside functions. Tests and fixtures run though nothing names them.
void follow_stores(Trail& trail, const Trail::Version& version, uint32_t index) {
  const SourceStatement& statement = version.code[index];
  if (statement.form == Form::simple) {
    trail.change_what_edit_stores(version, index, Callers::commands, Timing::always);
  } else if (statement.form == Form::function &&
             (statement.is(Trait::fixture) || may_matter_to_pytest(version.code.name_of(index)))) {
    trail.change_what_edit_stores(version, index, Callers::commands, Timing::in_tests);
  }
}

void add_tests_of_functions(Sources& sources, Haul& haul) {
  for (const std::string& function : haul.functions) {
    const std::optional<NodeId> holder = sources.map().find_file(container_of(function));
    if (holder && sources[*holder].test_functions.contains(function)) {
      haul.add_all(sources[*holder].test_functions.at(function));
    } else {
      haul.new_containers.push_back(function);
    }
  }
}

Narrowing conclude(Trail& trail, NameContext& context, std::string edited_names) {
  add_load_failures(trail.may_not_load, context.sources, trail.haul);
  add_tests_of_functions(context.sources, trail.haul);
  return {std::move(trail.haul), std::move(trail.reaches), std::move(edited_names)};
}

class Narrower {
 public:
  Narrower(const Change& change, NameContext& context)
      : context_(context),
        file_(context.sources[*change.file]),
        loading_(context.sources, context.changes, file_),
        trail_(context, file_.id) {}

  void add(const Revision& revision) {
    for (const Function& function : revision.newly_sharing) start_sharing(function);
    if (revision.differences.empty()) trail_.may_not_load.insert(file_.id);
    for (const Difference& difference : revision.differences) add(difference, revision);
  }

  Narrowing finish() {
    trail_.follow();
    add_readers_of_notes(context_, file_.id, trail_);
    // An edit that no test runs must still be valid.
    if (trail_.haul.count() == 0 && trail_.haul.functions.empty())
      trail_.may_not_load.insert(file_.id);
    return conclude(trail_, context_, fmt::to_string(fmt::join(edited_names_, ", ")));
  }

 private:
  void give_up(std::string cause) { trail_.give_up_in(file_.id, std::move(cause)); }

  // Its stores may go to another module, whose users need not import this one.
  void give_up_if_it_writes(uint32_t function) {
    const Function& outline = file_.outline_of(function);
    if (!writes_state(outline)) return;
    give_up(fmt::format("{} writes to state that outlives it", outline.name));
    trail_.change_what_edit_stores({file_.id, file_.path, file_.code}, function, Callers::commands,
                                   Timing::in_tests);
  }

  // A test gets at what a new cache keeps only by running its function.
  void start_sharing(const Function& function) {
    if (writes_state(function))
      give_up(fmt::format("{} starts to write to state that outlives it", function.name));
    for (const uint32_t index : file_.functions) {
      if (file_.outline_of(index).name == function.name)
        trail_.change_any_code_in({file_.id, index});
    }
  }

  void add(const Difference& difference, const Revision& revision) {
    const Statements& code = file_.code;
    const bool is_added = difference.kind == Kind::added;
    const Statements& version = is_added ? revision.statements : code;
    const uint32_t top = is_added ? difference.other : difference.measured;
    if (const uint32_t function =
            code.function_around(is_added ? difference.parent : difference.measured)) {
      if (difference.kind != Kind::notes) {
        trail_.change_what_edit_stores({file_.id, file_.path, version}, top, Callers::all,
                                       Timing::in_tests);
      }
      return edit_body(function, difference);
    }
    if (is_dead(difference.parent)) return;
    if (difference.kind == Kind::notes) {
      note_name(code.name_of(difference.measured));
      if (file_.evaluates_notes()) trail_.may_not_load.insert(file_.id);
      return trail_.change_notes({file_.id, difference.measured});
    }
    for (uint32_t at = difference.parent; at != 0; at = code[at].parent) {
      if (code[at].form == Form::compound) trail_.change_statement({file_.id, at});
    }
    if (!is_added) remove_code(difference.measured);
    const Statements& counterpart = is_added ? code : revision.statements;
    for (const uint32_t index : loading_statements_in(version, top)) {
      const EditedStatement edited{version, index, counterpart, is_added};
      if (const std::optional<std::string> cause = find_doubt(edited, revision)) give_up(*cause);
      follow_stores(trail_, {file_.id, file_.path, version}, index);
      if (may_raise_on_loading(edited)) trail_.may_not_load.insert(file_.id);
      if (version[index].form == Form::type && !version[index].mentions.empty()) {
        trail_.change_member(file_.id, "__subclasses__");
      }
      // What is inside an edited class goes with the class.
      if (version.class_around(index) < top) change_bindings(edited, difference.parent);
    }
  }

  // A new statement may read a name too early, or bind one too late.
  [[nodiscard]] bool may_raise_on_loading(const EditedStatement& edited) const {
    const SourceStatement& statement = edited.version[edited.index];
    const auto is_loading = [&](Site site) {
      return site.way == Way::variable && file_.code.function_around(site.statement) == 0;
    };
    return statement.is(Trait::computes) ||
           (edited.is_added &&
            ((statement.form == Form::simple && !statement.mentions.empty()) ||
             std::ranges::any_of(file_.sites_of(edited.version.name_of(edited.index)),
                                 is_loading)));
  }

  // No edit elsewhere can make these conditions true in a test run.
  [[nodiscard]] bool is_dead(uint32_t block) const {
    const Statements& code = file_.code;
    if (code[block].form == Form::import) block = code[block].parent;
    const uint32_t choice = code[block].parent;
    return block != 0 && code[choice].form == Form::choice && block == choice + 1 &&
           !file_.ran(block) && code[choice].mentions.size() <= 2 &&
           (code.mentions(choice, "TYPE_CHECKING") || code.mentions(choice, "__name__"));
  }

  void note_name(std::string_view name) {
    if (!name.empty() && !holds(edited_names_, name)) edited_names_.push_back(name);
  }

  // A test that gets to the edit ran the statement there, unless coverage does not mark that one.
  void edit_body(uint32_t function, const Difference& difference) {
    const Statements& code = file_.code;
    uint32_t at = difference.measured;
    const auto is_marked = [&](uint32_t index) {
      const auto is_silent = [&](uint32_t child) { return code[child].is(Trait::silent); };
      return code[index].form == Form::block ? !std::ranges::all_of(code.children(index), is_silent)
                                             : !is_silent(index);
    };
    while (at != function && !is_marked(at)) at = code[at].parent;
    const Function& outline = file_.outline_of(function);
    note_name(outline.name);
    give_up_if_it_writes(function);
    if (outline.writes_to_closure_only && file_.may_outlive_test(function)) {
      trail_.change_any_code_in({file_.id, function});
    }
    if (at == function || outline.body.first == 0) return change_unmarked_function(function);
    trail_.change_lines({file_.id, function}, code[at].lines, Timing::edited_outside_tests);
  }

  // Nothing shows who ran it, so anyone who could have did.
  void change_unmarked_function(uint32_t function) {
    trail_.change_statement({file_.id, function});
    if (const uint32_t owner = file_.code.class_around(function)) {
      trail_.change_class({file_.id, owner});
    }
    if (file_.code.name_of(function).starts_with("pytest_")) give_up("it holds a pytest hook");
  }

  void remove_code(uint32_t top) {
    trail_.change_any_code_in({file_.id, top});
    if (file_.code[top].form == Form::simple) trail_.change_statement({file_.id, top});
    for (const uint32_t index : loading_statements_in(file_.code, top)) {
      if (file_.code[index].form != Form::function || file_.code[index].is(Trait::silent)) continue;
      const Function& outline = file_.outline_of(index);
      give_up_if_it_writes(index);
      if (outline.body.first == 0) {
        change_unmarked_function(index);
      } else {
        trail_.change_lines({file_.id, index}, outline.body, Timing::edited_outside_tests);
      }
      trail_.change_statement({file_.id, index});
    }
  }

  std::optional<std::string> find_doubt(const EditedStatement& edited, const Revision& revision) {
    const SourceStatement& statement = edited.version[edited.index];
    const bool is_test_file = file_.record.test_match == TestMatch::by_name;
    const bool may_raise = edited.is_added && statement.form == Form::simple &&
                           (has_callee(statement) || statement.is(Trait::fallible));
    if ((may_raise && !is_test_file) ||
        !trail_.change_effects(file_, edited.version, edited.index)) {
      return fmt::format("line {} may have effects of its own", statement.lines.first);
    }
    const std::optional<uint32_t> twin = edited.twin();
    if (imports_fixture(edited) ||
        (statement.is(Trait::fixture) && !(twin && edited.counterpart[*twin].is(Trait::fixture))))
      return "a fixture comes or goes";
    if (std::optional<std::string> cause = loading_.find_doubt(edited)) return cause;
    if (is_test(edited) && (!is_test_file || !context_.sources.map().importers(file_.id).empty())) {
      return "another file may collect its tests";
    }
    if (!is_test_file) return std::nullopt;
    return judge_in_test_file(edited, file_, revision.is_current, trail_.haul);
  }

  bool imports_fixture(const EditedStatement& edited) {
    const std::vector<Mention>& mentions = edited.version[edited.index].mentions;
    const auto item = std::ranges::find(mentions, Way::imported, &Mention::way);
    if (item == mentions.end()) return false;
    const std::string_view module = module_imported_by(edited.version, edited.index, file_.path);
    const auto is_fixture = [&](Place place) {
      const SourceFile& holder = context_.sources[place.file];
      return holder.code[place.statement].is(Trait::fixture) &&
             (holder.record.test_match != TestMatch::by_name ||
              module_name_of(holder.path) == module);
    };
    return std::ranges::any_of(
        context_.sources.definitions_of(edited.version.names.at(item->name), Indexed::global),
        is_fixture);
  }

  void change_bindings(const EditedStatement& edited, uint32_t measured_parent) {
    const Statements& code = file_.code;
    const SourceStatement& statement = edited.version[edited.index];
    const uint32_t owner = code[measured_parent].form == Form::type
                               ? measured_parent
                               : code.class_around(measured_parent);
    for (const uint32_t bound : statement.binds) {
      const std::string_view name = edited.version.names.at(bound);
      note_name(name);
      if (owner == 0) {
        if (is_dunder(name) && !is_listed(name, "__all__ __version__ __author__")) {
          give_up(fmt::format("Python itself may use {}", name));
        }
        if (name == "__all__" && !context_.sources.star_importers_of(file_.id).empty()) {
          give_up("a star import may use __all__");
        }
        if (statement.form == Form::type && edited.twin() && !edited.is_added) {
          trail_.change_class({file_.id, edited.index}, every_use);
        }
        trail_.change_variable(file_.id, name, every_use, Timing::always,
                               statement.form == Form::import);
      } else if (is_new_signature(edited) && !is_dunder(name)) {
        trail_.change_signature(file_.id, name);
      } else if (file_.record.test_match == TestMatch::by_name && is_test(edited)) {
        // It is a test of each subclass too.
        trail_.change_member(file_.id, name);
        trail_.change_class_name({file_.id, owner}, bit_of(Use::inherited));
      } else {
        trail_.change_class_member({file_.id, owner}, name);
      }
    }
  }

  // Both versions have the method, with the same decorators.
  static bool is_new_signature(const EditedStatement& edited) {
    const std::optional<uint32_t> twin = edited.twin();
    return twin && edited.version[edited.index].form == Form::function &&
           edited.counterpart[*twin].form == Form::function &&
           names_called_by(edited.version, edited.index) ==
               names_called_by(edited.counterpart, *twin);
  }

  NameContext& context_;
  const SourceFile& file_;
  LoadingCheck loading_;
  Trail trail_;
  std::vector<std::string_view> edited_names_;
};

Narrowing narrow_edit(const Change& change, NameContext& context) {
  Narrower narrower(change, context);
  for (const Revision& revision : change.edit.revisions) narrower.add(revision);
  return narrower.finish();
}

Narrowing follow_new_file(const Change& change, NameContext& context) {
  Trail trail(context, Trail::new_file);
  const Statements& code = change.edit.revisions.back().statements;
  for (const uint32_t index : loading_statements_in(code, 0)) {
    follow_stores(trail, {Trail::new_file, change.path, code}, index);
  }
  trail.follow();
  return conclude(trail, context, "");
}

bool can_narrow(const Change& change, const Sources& sources) {
  const Edit& edit = change.edit;
  return (edit.kind == EditKind::bodies || edit.kind == EditKind::declaration) &&
         !edit.mode_changed && sources.can_follow(*change.file, sources.map().node(*change.file));
}

}  // namespace

std::optional<Narrowing> narrow(const Change& change, NameContext& context) {
  if (change.edit.revisions.empty() || (change.file && !can_narrow(change, context.sources))) {
    return std::nullopt;
  }
  // An earlier change may have been cut short, and left the context's caches half filled.
  context.sources.spend(0);
  return change.file ? narrow_edit(change, context) : follow_new_file(change, context);
}

}  // namespace testsift
