// The parsers that we wrote, as one table for the fuzzer and for the unit tests' mutations.
#pragma once

#include <string_view>
#include <vector>

namespace testsift {

struct FuzzTarget {
  std::string_view name;
  // It may throw Failure, which is a refusal. Any other exception is a fault.
  void (*parse)(std::string_view input);
  // The first is one that it accepts. Add each input that the fuzzer finds.
  std::vector<std::string_view> seeds;
};

const std::vector<FuzzTarget>& fuzz_targets();

// Returns whether the input was accepted.
bool accepts(const FuzzTarget& target, std::string_view input);

}  // namespace testsift
