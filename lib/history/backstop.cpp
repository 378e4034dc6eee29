#include "lib/history/backstop.h"

#include <algorithm>

namespace testsift {
namespace {

bool counts_before(const Run& run, const Run& next) {
  const bool is_same_job = !next.shard.is_whole() && run.shard.count == next.shard.count &&
                           run.commit == next.commit && run.content == next.content;
  return run.variant == next.variant && run.kind < RunKind::imported && !is_same_job;
}

}  // namespace

size_t runs_since_whole(const History& history, std::string_view suite, const Run& next) {
  size_t count = 0;
  for (const Run& run : history.runs()) {
    const auto found = std::ranges::find(run.suites, suite, &PastSuite::name);
    if (found == run.suites.end() || found->extent == PastSuite::Extent::left_out ||
        !counts_before(run, next)) {
      continue;
    }
    if (found->extent == PastSuite::Extent::whole) {
      count = 0;
    } else if (run.shard.index == 0) {
      ++count;
    }
  }
  return count;
}

}  // namespace testsift
