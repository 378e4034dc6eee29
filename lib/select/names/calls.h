// What some code may run, going by the names that it mentions. A member stands for every method of
// that name, and a class for its constructors. Code that never ran is left out.
#pragma once

#include <map>
#include <set>

#include "lib/select/names/sources.h"

namespace testsift {

class Calls {
 public:
  enum class Ran : uint8_t { anywhere, outside };  // Outside tests.

  struct Closure {
    std::set<Place> places;
    bool is_too_large = false;
  };

  explicit Calls(Sources& sources) : sources_(&sources) {}

  // `start` is an outermost function, or a statement outside functions.
  const Closure& closure_of(Place start, Ran ran);
  bool may_run(Place start, Place function);

  // Adds the definitions that a mention in `file` may stand for.
  void add_meanings(const SourceFile& file, std::string_view name, Way way,
                    std::vector<Place>& places);

 private:
  void add_members(std::string_view name, Use use, std::vector<Place>& places);
  const std::vector<Place>& steps_from(Place place, Ran ran);

  Sources* sources_;
  std::map<std::pair<Place, Ran>, Closure> closures_;
  std::map<std::pair<Place, Ran>, std::vector<Place>> steps_;
};

}  // namespace testsift
