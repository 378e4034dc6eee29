// What every JavaScript runner needs in order to start as the package's own scripts start it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lib/record/job.h"
#include "lib/runners/javascript/scripts.h"

namespace testsift {

// The suite's `command`, or else the steps of its test script, or else `usual`.
std::vector<Step> suite_steps(const Job& job, std::string_view usual);

// What a package manager gives a script, above all the installed programs on PATH.
std::map<std::string, std::string> script_environment(const Job& job);

// Throws Failure if the shell's `status` says that it found no such program.
void check_program_was_found(const Job& job, int status);

}  // namespace testsift
