#include "lib/history/past.h"

#include <cstdlib>

#include "lib/history/store.h"

namespace testsift {
namespace {

// Without a variant of our own, we may be selecting on behalf of any.
PastFailures for_current_variant(const std::vector<FailingTest>& failing) {
  const std::string variant = current_variant();
  PastFailures failures;
  for (const FailingTest& each : failing) {
    if (variant.empty() || each.variant == variant) {
      failures.tests.push_back({each.test.id, each.seems_gone});
    }
  }
  return failures;
}

PastFailures unknown_after(const UnusableHistory& error) {
  return {.problem = Reason{Code::history_unusable, "", error.what(), error.cure()}};
}

}  // namespace

std::string current_variant() {
  const char* variant = std::getenv("TESTSIFT_VARIANT");
  return variant != nullptr ? variant : "";
}

PastFailures read_past_failures(const fs::path& path) {
  try {
    return for_current_variant(read_failing_tests(path));
  } catch (const UnusableHistory& error) {
    return unknown_after(error);
  }
}

Past read_past(const fs::path& path) {
  try {
    return {read_history(path), read_past_failures(path)};
  } catch (const UnusableHistory& error) {
    return {.failures = unknown_after(error)};
  }
}

}  // namespace testsift
