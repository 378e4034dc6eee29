#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace testsift {

// One line of JSON, as GitHub's `strategy.matrix` takes it. A key of any other name beside
// "include" would be read as a dimension, so it has no "schema".
std::string write_matrix(std::span<const uint64_t> microseconds_by_job, std::string_view key);

}  // namespace testsift
