// What some code may run, going by the names that it mentions. A member stands for every method of
// that name, and a class for its constructors. Code that never ran is left out.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "lib/select/names/sources.h"

namespace testsift {

class Calls {
 public:
  enum class Ran : uint8_t { anywhere, outside };  // Outside tests.

  struct Closure {
    std::set<Place> places;  // Empty if it is too large.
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
  // The definitions of a name throughout the repository. Many functions lead to the same ones.
  struct Namesakes {
    std::string_view name;
    Indexed where;
    bool is_only_read = false;

    auto operator<=>(const Namesakes&) const = default;
  };
  struct Steps {
    std::vector<Place> places;
    std::vector<Namesakes> names;
  };

  static void add_steps(const SourceFile& file, std::string_view name, Way way, Steps& steps);
  const Steps& steps_from(Place place);
  std::vector<Place> places_of(const Namesakes& namesakes);
  std::optional<std::set<Place>> walk_from(Place start, Ran ran);

  Sources* sources_;
  std::map<std::pair<Place, Ran>, Closure> closures_;
  std::map<Place, Steps> steps_;
};

}  // namespace testsift
