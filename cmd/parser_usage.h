#pragma once

#include <CLI/CLI.hpp>

#include "formats/usage/usage.h"

namespace testsift {

// The group of the options that every command takes.
constexpr const char* common_options = "common";

// What has been declared to `app` and to the commands below it. An option's choices are the
// "{a,b}" with which a validator describes itself, as CLI::IsMember does.
usage::Command usage_of(const CLI::App& app);

}  // namespace testsift
