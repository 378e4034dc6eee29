// What pytest makes of a test file's statements, which no line of the project shows.
#pragma once

#include <optional>
#include <string>

#include "lib/select/names/edited_statement.h"
#include "lib/select/names/sources.h"
#include "lib/select/reach.h"

namespace testsift {

// Whether it defines a function that pytest's default patterns take for a test.
bool is_test(const EditedStatement& edited);

// A test, a class of tests, a mark, or set-up code.
bool may_matter_to_pytest(std::string_view name);

// Whether pytest may look at a variable of this name, where the file binds it outside classes.
bool is_read_by_pytest(const SourceFile& file, std::string_view name);

// Adds the test that comes, changes or goes. Returns why the whole file must run, or nothing.
// Ids come from the current version alone, since the runner must find them.
std::optional<std::string> judge_in_test_file(const EditedStatement& edited, const SourceFile& file,
                                              bool is_current, Haul& haul);

}  // namespace testsift
