// Phrases that the formats for people share. Names in them are not yet escaped.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lib/select/verdict.h"

namespace testsift {

// "run 13 of 89 tests".
std::string headline_of(const Verdict& verdict);

// "76 tests skipped, which saves 4.2 s of 5.0 s". Empty if everything runs.
std::string savings_of(const Verdict& verdict);

// "13 tests", or "everything".
std::string count_of(const ChangeVerdict& change);

// "bodies", with marks for drift and generated code.
std::string edit_of(const ChangeVerdict& change);

// The path, the message and the cure.
std::string sentence_for(const Reason& reason);

std::string duration_text(uint64_t microseconds);

// One line each, for stderr.
std::vector<std::string> reasons_in_brief(const Verdict& verdict);

}  // namespace testsift
