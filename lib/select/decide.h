// The decision: plain values in, a plain value out. More changes never give fewer tests.
#pragma once

#include <optional>
#include <span>

#include "lib/model/impact_map.h"
#include "lib/select/still_failing.h"
#include "lib/select/verdict.h"

namespace testsift {

struct DecideOptions {
  std::optional<uint32_t> only_suite;  // A position in Rules::suites.
  bool with_routes = false;
  bool keeps_drift = false;
  PastFailures past;
};

// False if there are many changes, and their paths alone make every suite run whole.
bool is_worth_parsing(std::span<const Change> changes, const ImpactMap& map, const Rules& rules);

// Throws as ImpactMap's accessors do.
Verdict decide(std::span<const Change> changes, const ImpactMap& map, const Rules& rules,
               const DecideOptions& options);

// Everything runs, for `problem`.
Verdict decide_without_map(std::span<const Change> changes, const Reason& problem,
                           const Rules& rules);

}  // namespace testsift
