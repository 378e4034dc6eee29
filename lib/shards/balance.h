// Puts weights into bins so that the fullest bin is as light as can cheaply be found. It uses
// integers only and breaks every tie by position, so all machines get the same answer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace testsift {

using Loads = std::vector<uint64_t>;  // By bin.

// What the fullest bin must at least hold, once these are added to `loads`.
uint64_t least_possible_load(std::span<const uint64_t> weights, const Loads& loads);

// The bin of each weight. It adds them to `loads`, and stops improving at `good_enough`.
std::vector<uint32_t> balance(std::span<const uint64_t> weights, Loads& loads,
                              uint64_t good_enough);

}  // namespace testsift
