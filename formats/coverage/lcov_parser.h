#pragma once

#include <optional>
#include <string_view>

#include "formats/coverage/reports.h"
#include "lib/model/evidence.h"

namespace testsift {

// Whole records of one LCOV report, which can be read apart from the rest.
struct LcovPart {
  const Report& report;
  std::string_view whole_text;     // Padded, as ReportText is.
  std::string_view text;           // Within `whole_text`.
  std::string_view name_in_force;  // The last TN before this part.
  std::string_view unnamed_test;   // Who gets records with no name. Empty for no test.
};

// Throws Failure, naming the line.
void parse_lcov(const LcovPart& part, EvidenceLog& log);

// The test that a line names, which may be "", if it is a TN line.
std::optional<std::string_view> lcov_test_name(std::string_view line);

}  // namespace testsift
