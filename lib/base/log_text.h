// What we print ends up in terminals and CI logs, which obey some text: `::error::` at the start
// of a line, or `##[error]`, `##vso[...]` and `##teamcity[...]` anywhere in one.
#pragma once

#include <string>
#include <string_view>

namespace testsift {

// One line that only shows itself, with whatever could do more spelt `\xNN`. It is UTF-8.
std::string inert_line(std::string_view line);

// For lists, where a name is printed exactly or not at all. A tab does no harm.
bool is_inert(std::string_view line);

}  // namespace testsift
