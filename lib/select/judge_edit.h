// The rows of the table that go by what was edited in a file that is tied to tests.
#pragma once

#include "lib/select/judgement.h"

namespace testsift {

void judge_source_file(Judgement& at);

// Says whether names could be followed. They may still end in the reach of some file.
bool judge_by_names(Judgement& at);

}  // namespace testsift
