// Which objects a statement changes in place, going by its syntax alone.
#pragma once

#include <vector>

#include "lib/source/syntax.h"

namespace testsift {

// The call that is the whole statement, so that its result is dropped. Null if there is none.
Node dropped_call_of(Node statement);

// `a` for `a.b = c`, `del a[b]`, `a.add(b)` and `setattr(a, b, c)`.
std::vector<Node> objects_changed_by(Node statement);

// `a` for `a.b[c].d`, and `a()` for `a().b`.
Node start_of(Node access);

// Whether nothing else has the object that the expression gives.
bool makes_new_object(Node expression);

}  // namespace testsift
