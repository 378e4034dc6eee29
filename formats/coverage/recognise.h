// Tells formats apart by how their files start, to find reports and to name what is not one.
#pragma once

#include <string>
#include <string_view>

namespace testsift {

// `start` is what start_of gives.
bool starts_like_lcov(std::string_view start);
bool starts_like_go_profile(std::string_view start);
bool starts_like_sqlite(std::string_view start);

// Throws Failure, with the format's name and the cure, if the file is of a known format that
// `--from KIND` does not read. Signs can mislead, so ask only about a file that was not readable.
void refuse_if_other_format(const std::string& path, std::string_view kind);

}  // namespace testsift
