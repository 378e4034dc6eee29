// Reads the output of `go test -json`, and turns it back into what `go test` would have shown.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "lib/record/test_results.h"

namespace testsift::go {

class EventReader {
 public:
  // Without `verbose`, only the output of tests that fail is shown.
  explicit EventReader(bool verbose) : verbose_(verbose) {}

  // Returns the text to show now. A line that is no event is shown as it is.
  std::string read(std::string_view line);

  // By import path and top-level test. The package's own result is under the empty name.
  std::map<std::string, TestResults> results;

 private:
  bool verbose_;
  std::map<std::string, std::map<std::string, std::string>> held_;  // Output, by the same keys.
};

}  // namespace testsift::go
