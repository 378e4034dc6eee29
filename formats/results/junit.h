// JUnit XML, in the dialects of the runners that testsift knows.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/base/files.h"
#include "lib/model/test_record.h"

namespace testsift {

// One <testcase>, as the report spells it. Runners put the test's file in different places:
//
//   file         jest-junit (with ADD_FILE_ATTRIBUTE), Node 24, Bun, GoogleTest, pytest's xunit1
//   class_name   Vitest and Deno. For Go it is the import path, and for nextest the binary id
//   name         a file that failed to load, in Vitest and Node
struct JunitCase {
  std::string name;
  std::string class_name;
  std::string file;   // Its own attribute, or that of the nearest <testsuite> with one.
  std::string suite;  // The name of the outermost <testsuite>, if it is in one.
  TestResult result;
};

// Both throw Failure unless the report is complete XML with a JUnit root.
std::vector<JunitCase> parse_junit(std::string_view xml, std::string_view label);
std::vector<JunitCase> read_junit(const fs::path& path);

// Whether it is named .xml and starts as a report does.
bool is_junit_report(const fs::path& path);

}  // namespace testsift
