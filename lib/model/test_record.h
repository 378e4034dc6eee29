#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace testsift {

// From best to worst. Maps store the numbers.
enum class Outcome : uint8_t { unknown, passed, skipped, cut_short, failed };

inline std::string_view name_of(Outcome outcome) {
  constexpr auto names = std::to_array({"unknown", "passed", "skipped", "cut_short", "failed"});
  return names.at(static_cast<size_t>(outcome));
}

struct TestResult {
  Outcome outcome = Outcome::unknown;
  std::optional<uint64_t> microseconds;
  bool unmeasured_children = false;  // It started a process whose work is not in the evidence.

  static auto fields(auto& self) {
    return std::tie(self.outcome, self.microseconds, self.unmeasured_children);
  }
};

// The file or Go package that an id starts with: "tests/a.py" for "tests/a.py::test_b".
inline std::string_view container_of(std::string_view test_id) {
  return test_id.substr(0, test_id.find("::"));
}

}  // namespace testsift
