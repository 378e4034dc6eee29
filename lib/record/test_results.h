#pragma once

#include <map>
#include <string>

#include "lib/model/test_record.h"

namespace testsift {

// By id.
using TestResults = std::map<std::string, TestResult>;

}  // namespace testsift
