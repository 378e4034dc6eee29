#pragma once

namespace testsift {

// Parses the arguments, and runs the subcommand that they name. Throws Failure.
int run_command_line(int count, const char* const* arguments);

}  // namespace testsift
