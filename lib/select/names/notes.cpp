#include "lib/select/names/notes.h"

namespace testsift {
namespace {

void add_reaches(Trail& trail, NameContext& context) {
  std::vector<bool> seen(context.sources.map().header().node_count);
  for (const auto& [file, cause] : trail.reaches) {
    if (!context.finder->add_reach(file, seen, trail.haul)) continue;
    for (TestId test = 0; test < context.sources.map().header().test_count; ++test) {
      trail.haul.add(test);
    }
  }
}

const std::vector<NodeId>& importers_of_packages(NameContext& context) {
  return context.sources.files_naming(index_key(Indexed::foreign, ""));
}

Haul find_readers(NameContext& context, NodeId origin) {
  Trail readers(context, origin);
  readers.change_stand_in(any_note, Timing::always);
  readers.follow_names();
  add_reaches(readers, context);
  // What an installed package does with a function is not recorded.
  for (const NodeId file : importers_of_packages(context)) {
    readers.haul.add_all(context.sources.map().touchers(file, Touches::lines));
  }
  return std::move(readers.haul);
}

}  // namespace

void add_readers_of_notes(NameContext& context, NodeId origin, Trail& trail) {
  if (trail.other_notes.empty() || trail.reaches.contains(origin)) return;
  if (!context.readers_of_notes) context.readers_of_notes = find_readers(context, origin);
  const Haul& readers = *context.readers_of_notes;
  if (readers.count() == 0 && importers_of_packages(context).empty()) return;

  // Following a class leads to the annotations that name it, and so to more holders.
  Trail holders(context, origin);
  holders.other_notes = trail.other_notes;
  for (std::set<Place> followed; followed != holders.other_notes;) {
    followed = holders.other_notes;
    for (const Place place : followed) holders.change_holders(place);
    holders.follow_names();
  }
  // There it may have been handed to such a package while a module loaded.
  for (const NodeId file : importers_of_packages(context)) {
    const auto end = holders.reaches.find(file);
    if (end != holders.reaches.end()) trail.give_up_in(file, end->second);
  }
  add_reaches(holders, context);
  for (TestId test = 0; test < context.sources.map().header().test_count; ++test) {
    if (readers.has(test) && holders.haul.has(test)) trail.haul.add(test);
  }
}

}  // namespace testsift
