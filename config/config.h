#pragma once

#include <filesystem>
#include <string_view>

#include "lib/model/rules.h"

namespace testsift {

// The default rules with the config in `text` laid over them. Throws Failure, naming `label`.
Rules parse_rules(std::string_view text, std::string_view label);

// Reads `chosen`, or else the repository's own config if it has one.
Rules load_rules(const std::filesystem::path& repository, const std::filesystem::path& chosen);

}  // namespace testsift
