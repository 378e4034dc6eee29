// Maven's `test` phase. A test is the source file of a test class.
#pragma once

#include <map>
#include <string>

#include "lib/record/driver.h"
#include "lib/runners/maven/sources.h"

namespace testsift::maven {

// `mvn test` for the test files of the part, and for any that the suite does not know of.
Command surefire_command(const Job& job, const Sources& sources, const Part& part);

struct SurefireRun {
  int status = 0;
  std::map<std::string, TestResult> results;  // From the reports that this run wrote.
};

SurefireRun run_surefire(const Job& job, const Sources& sources, const Command& command);

Evidence record(const Job& job, const Part& part);

}  // namespace testsift::maven
