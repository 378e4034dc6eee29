// For runners that compile: where they build, and how to read what a build leaves behind.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/record/job.h"

namespace testsift {

// A folder under .testsift/ that git ignores and that lasts, so that the next build is quick.
fs::path build_folder(const Job& job, std::string_view purpose);

// The prerequisites of every rule in a Makefile, such as a compiler's dependency file.
std::vector<std::string> make_prerequisites(std::string_view makefile);

// Those of them that are files of the checkout. Relative ones start from `folder`.
std::vector<std::string> prerequisites_in(const Checkout& checkout, const fs::path& makefile,
                                          const fs::path& folder);

// Tells the reports that a runner is about to write from those that it wrote before.
class FreshReports {
 public:
  explicit FreshReports(const Job& job);

  // The XML files anywhere below `folder` that were written since this was made.
  [[nodiscard]] std::vector<fs::path> in(const fs::path& folder) const;

 private:
  fs::file_time_type start_;
};

}  // namespace testsift
