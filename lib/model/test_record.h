#pragma once

#include <algorithm>
#include <array>
#include <cmath>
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

inline bool is_failure(Outcome outcome) {
  return outcome >= Outcome::cut_short;
}

// How a test fared when its suite was also run backwards. Maps store the numbers.
enum class Reversal : uint8_t { not_tried, same_outcome, other_outcome };

struct TestResult {
  Outcome outcome = Outcome::unknown;
  std::optional<uint64_t> microseconds;
  bool unmeasured_children = false;  // It started a process whose work is not in the evidence.
  Reversal reversal = Reversal::not_tried;  // Stored after the fields, since early maps lack it.

  // Of several results for one test the worst counts, and their times add up.
  void add(const TestResult& other) {
    outcome = std::max(outcome, other.outcome);
    if (other.microseconds) microseconds = microseconds.value_or(0) + *other.microseconds;
  }
  static auto fields(auto& self) {
    return std::tie(self.outcome, self.microseconds, self.unmeasured_children);
  }
};

// A duration from a report. Nothing if no test can have taken that long.
inline std::optional<uint64_t> to_microseconds(double seconds) {
  if (!(seconds >= 0 && seconds < 1e9)) return std::nullopt;
  return std::llround(seconds * 1e6);
}

// The file or Go package that an id starts with: "tests/a.py" for "tests/a.py::test_b".
inline std::string_view container_of(std::string_view test_id) {
  return test_id.substr(0, test_id.find("::"));
}

// The function of which a pytest id is one case: "a.py::test_b" for "a.py::test_b[1-2]".
inline std::string_view without_parameters(std::string_view test_id) {
  return test_id.substr(0, test_id.find('[', container_of(test_id).size()));
}

// The rest of the id: "test_b". Empty if it names a whole file or package.
inline std::string_view name_in(std::string_view test_id) {
  return test_id.substr(std::min(container_of(test_id).size() + 2, test_id.size()));
}

}  // namespace testsift
