#include "lib/record/traced_test.h"

#include <algorithm>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/record/strace.h"

namespace testsift {
namespace {

// Which sources went into a program or library that git ignores, a trace cannot tell.
bool uses_build_products(const Job& job, const FileUses& uses) {
  return std::ranges::any_of(uses.opened, [&](const std::string& path) {
    if (!is_under(path, job.checkout.root.native()) || !fs::is_regular_file(path)) return false;
    const std::string inside = fs::path(path).lexically_relative(job.checkout.root);
    return !job.checkout.has(inside) && !is_under(inside, ".git") && !is_foreign(inside);
  });
}

}  // namespace

Evidence start_traced_evidence() {
  require_program("strace", "apt install strace");
  if (!can_trace()) {
    throw Failure("strace may not trace processes here",
                  "allow ptrace, as with docker run --cap-add SYS_PTRACE");
  }
  Evidence evidence{.traced_opens = true, .isolated = true};
  evidence.logs.emplace_back();
  return evidence;
}

void add_traced_test(const Job& job, std::string_view id, TestResult result, const TraceLog& trace,
                     Evidence& evidence) {
  EvidenceLog& log = evidence.logs.front();
  const EvidenceLog::TestKey test = log.test(id);
  const FileUses uses = trace.read(job.folder()).all_files();
  add_file_uses(uses, job.checkout.root, test, log);
  if (uses_build_products(job, uses)) {
    result.unmeasured_children = true;
    evidence.traced_opens = false;
  }
  log.results[test] = result;
}

}  // namespace testsift
