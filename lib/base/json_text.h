#pragma once

#include <string>

namespace testsift {

// JSON as people write it by hand, with blanks in place of its comments and trailing commas.
// Lines and columns stay as they were.
std::string as_strict_json(std::string text);

}  // namespace testsift
