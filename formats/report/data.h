#pragma once

#include <cstdint>
#include <string>

#include "lib/report/report.h"

namespace testsift {

struct Imprint {
  std::string project;
  std::string version;      // Of testsift.
  uint64_t written_at = 0;  // Unix seconds.
};

// The JSON that the page's script reads. page/types.d.ts describes it.
std::string page_data(const ReportContent& report, const Imprint& imprint);

}  // namespace testsift
