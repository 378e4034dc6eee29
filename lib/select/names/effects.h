// What a statement outside functions does, beyond binding its names.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "lib/select/names/calls.h"

namespace testsift {

struct Effects {
  bool is_unknown = false;            // It acts itself, or calls code that is not the repository's.
  std::vector<Place> writers;         // The functions that it may run, and that store something.
  bool changes_unknown = false;       // It may change an object that no name leads to.
  bool hooks_change_unknown = false;  // Of a class: deriving from it may.

  [[nodiscard]] bool any() const { return is_unknown || changes_unknown || !writers.empty(); }
};

class EffectFinder {
 public:
  EffectFinder(Sources& sources, Calls& calls) : sources_(&sources), calls_(&calls) {}

  // The statement is of `version`, a version of `file`.
  Effects effects_of(const SourceFile& file, const Statements& version, uint32_t statement);

 private:
  // Nothing if it may be anything but a function or class of the repository.
  std::optional<std::vector<Place>> resolve(const SourceFile& file, const Statements& version,
                                            uint32_t statement, const Mention& callee);
  const Effects& effects_of_calling(Place definition);
  bool hook_changes_unknown(Place place);
  void add_stores(Place function, Effects& effects);

  Sources* sources_;
  Calls* calls_;
  std::map<Place, Effects> known_;
};

}  // namespace testsift
