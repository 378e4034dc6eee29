#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/shard.h"

namespace testsift {

// Which of a suite's tests to record or run.
struct Part {
  using Ids = std::set<std::string, std::less<>>;

  // Nothing for all of them, and never an empty set. A file or package stands for its tests.
  std::optional<Ids> only;
  Shard shard;    // By a hash, where nobody but the runner knows which tests there are.
  Ids except;     // Left to other shards or deferred by a budget, even if `only` stands for them.
  Ids unchecked;  // Those of `only` that may be gone: another machine takes what replaced them.
  // For `run`: ids, likeliest to fail first, which the driver follows as far as its runner allows.
  // A file or package stands for its unlisted tests. Empty for the runner's own order.
  std::vector<std::string> order;
  bool fails_fast = false;  // For `run`: stop at the first failure.

  [[nodiscard]] bool is_whole() const { return !only && shard.is_whole() && except.empty(); }

  // Whether a test belongs here. Each id is in one shard, the same on every machine.
  [[nodiscard]] bool holds(std::string_view id) const;
  [[nodiscard]] std::vector<std::string> filter(std::vector<std::string> ids) const;

  // By `order`, where a file or package takes the place of its first test. The unlisted come last.
  [[nodiscard]] std::vector<std::string> sorted(std::vector<std::string> ids) const;
  // The runner's `flag` if it is to fail fast, and otherwise nothing.
  [[nodiscard]] std::vector<std::string> to_fail_fast(std::string flag) const;
};

}  // namespace testsift
