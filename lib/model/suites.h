// Which files are tests, and which suites a path or a test belongs to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/family.h"
#include "lib/model/rules.h"

namespace testsift {

// Positions in Rules::suites, in order.
using SuiteList = std::vector<uint32_t>;

// From least to most sure. Maps store the numbers.
enum class TestMatch : uint8_t { no, by_folder, by_name };

TestMatch match_test_file(const Rules& rules, std::string_view path, Family family);

// What runs when a test file is selected: the file, or for Go its package.
std::string container_for(std::string_view test_file, Family family);

// "./a/b" for the Go package in a/b.
std::string package_container(std::string_view folder);

// The suites with the deepest root above `path`.
SuiteList owners_of(const Rules& rules, std::string_view path);

// The suites that run this test file or package. Empty if none is known to.
SuiteList suites_running(const Rules& rules, std::string_view container, Family family);

// The suite of that name, if there is one.
SuiteList suites_named(const Rules& rules, std::string_view name);

// The same for a name that the user typed. Throws Failure.
uint32_t require_suite(const Rules& rules, std::string_view name);

}  // namespace testsift
