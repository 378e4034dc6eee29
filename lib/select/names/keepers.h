// The order check misses a cache whose first user, in both orders, ran the same lines anyway. So
// this finds the caches and stores that may hold what some lines computed: they ran in the same
// tests, and may call the lines' function, going by names.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "lib/select/names/calls.h"

namespace testsift {

// A test that ran `varied` in one order only entered the function in both.
bool is_guard(const Function& function, const LineSet& varied);
// Whether some test made its store in one order of the tests, and found that done in the other.
bool is_seen_to_reuse(const SourceFile& file, uint32_t function);

class Keepers {
 public:
  Keepers(Sources& sources, Calls& calls) : sources_(&sources), calls_(&calls) {}

  // Each is an outermost function, or a statement outside functions.
  std::vector<Place> keepers_of(Place function, const LineSet& lines);

 private:
  struct Candidate {
    bool calls_given_code = false;
    std::vector<TestId> fillers;  // The tests that left something in it.
    // So many of them must have run the lines: for a cache, the first in each order.
    std::ptrdiff_t enough = 0;
    std::optional<std::vector<Place>> callers;
  };

  void meet_sharers_of(TestId test);
  void meet_function(const SourceFile& file, uint32_t function, bool calls_given_code);
  void meet_loading_calls(const SourceFile& file, bool only_tested);
  std::vector<Place> callers_handing_code_to(Place keeper);
  void add_statements_handed(Place function, std::vector<Place>& keepers);

  Sources* sources_;
  Calls* calls_;
  std::vector<bool> is_met_;  // By TestId.
  std::set<Sharer> sharers_;
  std::map<Place, Candidate> candidates_;
};

}  // namespace testsift
