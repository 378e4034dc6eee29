// What an edit of a recorded Python file selects: where each kind of difference starts a trail.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "lib/select/change.h"
#include "lib/select/names/trail.h"

namespace testsift {

struct Narrowing {
  Haul haul;
  std::map<NodeId, std::string> reaches;  // Files whose whole reach must run too, and why.
  std::string edited_names;
};

// Nothing if names cannot be followed. For a new file, only the readers of what it stores.
// Throws OverBudget.
std::optional<Narrowing> narrow(const Change& change, NameContext& context);

}  // namespace testsift
