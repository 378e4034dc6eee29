// Follows a change from name to name, and gathers the tests that ran a line on the way.
//
//   LIMIT = 3                 edited, so LIMIT has changed
//   SPARE = LIMIT - 1         mentions it outside any function, so SPARE has changed too
//   def has_room(cart):
//       return len(cart) < SPARE     the tests that ran this line are selected
//
// Where names cannot show who is affected, the trail ends in the reach of the file that it is in.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lib/select/change.h"
#include "lib/select/names/effects.h"
#include "lib/select/names/keepers.h"
#include "lib/select/reach.h"

namespace testsift {

// A set of Use.
using Uses = uint8_t;

constexpr Uses bit_of(Use use) {
  return 1U << static_cast<unsigned>(use);
}
inline constexpr Uses every_use = UINT8_MAX;
// A class with other members is still the same class.
inline constexpr Uses member_uses = every_use & ~bit_of(Use::tested);

// Which mentions of a name count.
enum class Timing : uint8_t {
  always,
  in_tests,       // It works as before outside tests.
  outside_tests,  // Its code is as it was for the tests, but ran a changed line outside them.
  edited_outside_tests,  // The same, for an edited line. That may well stop a module from loading.
};

// Which statements' calls count: all, or those made for their effect.
enum class Callers : uint8_t { all, commands };

// What one decision's trails share.
struct NameContext {
  NameContext(const ImpactMap& map, ReachFinder& reach_finder, std::span<const Change> all)
      : sources(map),
        calls(sources),
        effects(sources, calls),
        keepers(sources, calls),
        finder(&reach_finder),
        changes(all) {}

  Sources sources;
  Calls calls;
  EffectFinder effects;
  Keepers keepers;
  ReachFinder* finder;
  std::span<const Change> changes;
  std::optional<Haul> readers_of_notes;
};

class Trail {
 public:
  static constexpr NodeId new_file = UINT32_MAX;

  // A version of a file, or of a `new_file`.
  struct Version {
    NodeId file;
    std::string_view path;
    const Statements& code;
  };

  // `origin` is the edited file. Any call may throw OverBudget.
  Trail(NameContext& context, NodeId origin);

  // Places are of the measured versions. These only note where to start.
  void change_lines(Place function, LineRange lines, Timing outside);
  void change_statement(Place place);
  void change_variable(NodeId file, std::string_view name, Uses uses = every_use,
                       Timing timing = Timing::always, bool is_import = false);
  void change_member(NodeId file, std::string_view name, Uses uses = every_use,
                     Timing timing = Timing::always);
  void change_signature(NodeId file, std::string_view method);
  void change_stand_in(std::string_view stand_in, Timing timing);  // In every file.
  void change_class(Place place, Uses uses = member_uses);
  void change_class_name(Place place, Uses uses, Timing timing = Timing::always);
  void change_notes(Place place);
  void change_holders(Place place);  // Whoever has the function or class, rather than calls it.
  void change_any_code_in(Place place);
  void change_class_member(Place type, std::string_view name);
  // Says whether it could. The statement is of `version`, a version of `file`.
  bool change_effects(const SourceFile& file, const Statements& version, uint32_t statement);
  // The statement, and the functions that it calls by name, may store for later tests.
  void change_what_edit_stores(const Version& version, uint32_t top, Callers callers,
                               Timing timing);
  // With `is_defining`, what it puts directly on `self` or `cls` is part of what is being defined.
  void change_what_is_stored(Place function, Timing timing, bool is_defining = false);
  void give_up_in(NodeId file, std::string cause);

  // Both go on until nothing is left. The first leaves out caches that only names lead to.
  void follow_names();
  void follow();

  Haul haul;
  std::map<NodeId, std::string> reaches;  // Files whose whole reach must run, and why.
  std::set<Place> other_notes;  // Definitions that differ only for code that reads their notes.
  std::set<NodeId> may_not_load;

 private:
  // Which mentions of a name's text are meant.
  enum class Scope : uint8_t {
    variable,         // Those in its own file.
    definition,       // Those by which other files get at what the file defines.
    import,           // The same for what it imports, which fewer strings mean.
    module,           // Imports of the module, and uses of it as a value.
    member,           // Members of anything.
    member_in_tests,  // The same, in test code only.
    stand_in,         // Those in any file.
  };
  struct Name {
    Scope scope;
    NodeId file;
    std::string_view text;
    Timing timing;

    auto operator<=>(const Name&) const = default;
  };

  void add_name(const Name& name, Uses uses);
  void follow_name(const Name& name, Uses uses);
  bool means(const Name& name, Uses uses, const SourceFile& file, Site site);
  void visit(const SourceFile& file, Site site, const Name& name, Uses uses);
  void add_computed_importers(const SourceFile& file);
  void change_alias(NodeId file, std::string_view name, Uses uses, Timing timing, bool is_renamed);
  void change_module(NodeId file, Timing timing);
  void visit_loading_statement(const SourceFile& file, Site site, const Name& name, Uses uses);
  void enter_importers_of(NodeId file);
  void select_changed_lines();

  // In definitions.cpp.
  void change_bindings(Place place, Uses uses, Timing timing);
  void change_arguments(const SourceFile& file, const Statements& version, uint32_t statement);
  void change_scans();
  void give_up_if_pytest_reads(const SourceFile& file, std::string_view name);
  void select_by_function(const SourceFile& file, uint32_t function);

  // In shared_work.cpp.
  void trace_work_outside_tests(Place function, Timing timing);
  void find_reusers(const SourceFile& file, LineRange lines);
  void change_varied_code(const SourceFile& file, TestId test);
  bool is_skipped_unseen(Place function, TestId test);
  void change_for_callers(Place function);
  bool is_named_outside_tests(std::string_view name, Way first = Way::variable);
  void find_keepers();
  void keep(Place function);

  // In left_behind.cpp.
  void add_callees(const Statements& code, uint32_t top, Callers callers,
                   std::vector<Place>& callees);
  void change_targets(const Version& version, uint32_t statement, Timing timing);
  void change_stored_member(NodeId file, Way way, std::string_view name, Timing timing);
  void change_variables_named(std::string_view name, Timing timing);
  void change_values_named(NodeId file, const Statements& code, std::string_view name,
                           Timing timing);

  Sources& sources_;
  Calls& calls_;
  EffectFinder& effects_;
  Keepers& keepers_;
  ReachFinder& finder_;
  NodeId origin_;
  Haul reached_;  // By `reaches`.
  std::vector<bool> is_reached_;
  bool is_over_ = false;  // They already hold all that it could find.
  std::map<Name, Uses> known_names_;
  std::vector<std::pair<Name, Uses>> pending_names_;
  std::map<NodeId, LineSet> pending_lines_;
  std::set<std::pair<Place, Uses>> changed_statements_;
  std::map<Place, LineSet> changed_functions_;  // With lines whose keepers are yet to be found.
  std::set<Place> kept_;
  std::set<Place> called_;
  std::set<Place> reused_;
  std::set<std::pair<Place, Timing>> traced_;
  std::set<std::tuple<NodeId, LineRange, Timing>> changed_lines_;
  std::set<TestId> varying_tests_;  // They ran a changed line that varies with the order.
  std::vector<bool> is_importer_;   // By NodeId: it can get at a changed name of a module.
  std::map<NodeId, uint32_t> steps_;
};

}  // namespace testsift
