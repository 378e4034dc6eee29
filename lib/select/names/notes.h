// Annotations and docstrings matter to a test only if it gets hold of their function or class, and
// also runs code that may read them.
#pragma once

#include "lib/select/names/trail.h"

namespace testsift {

// Adds those tests to a trail that has been followed.
void add_readers_of_notes(NameContext& context, NodeId origin, Trail& trail);

}  // namespace testsift
