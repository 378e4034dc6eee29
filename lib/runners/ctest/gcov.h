#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "lib/model/lines.h"
#include "lib/record/checkout.h"

namespace testsift::ctest {

struct FileCoverage {
  LineSet ran;
  std::set<LineRange> functions;  // Whether or not they ran.
};

// Adds the output of `gcov --json-format --stdout`, a document a line, to `files`, which are those
// of the checkout. Returns false if it is not that.
bool add_gcov_report(std::string_view report, const Checkout& checkout,
                     std::map<std::string, FileCoverage>& files);

// The lines of those functions that the compiler may evaluate itself, and so without counting.
LineSet constant_functions(std::string_view source, const std::set<LineRange>& functions);

}  // namespace testsift::ctest
