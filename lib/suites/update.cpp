#include "lib/suites/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/record/journal.h"
#include "lib/suites/carry.h"
#include "lib/suites/checked_run.h"

namespace testsift {
namespace {

using LinesByPath = std::map<std::string, LineSet, std::less<>>;

TestResults results_in(const Evidence& evidence) {
  TestResults results;
  for (const EvidenceLog& log : evidence.logs) results.merge(results_of(log));
  return results;
}

LinesByPath lines_run_by_tests(const Evidence& evidence, const fs::path& root) {
  LinesByPath lines;
  const std::string prefix = root.native() + '/';
  for (const EvidenceLog& log : evidence.logs) {
    log.for_each([&](const EvidenceLog::Entry& entry) {
      if (entry.test == EvidenceLog::outside_tests) return;
      const std::string& path = log.paths()[entry.path];
      lines[path.substr(path.starts_with(prefix) ? prefix.size() : 0)].add_packed(
          entry.packed_lines);
    });
  }
  return lines;
}

// The order check needs two users of a cache in one run. A cache that had several is marked
// already, so the one to worry about had a single user, and has now gained another. This finds
// the earlier tests that alone ran some unshared line which has now run again.
std::set<std::string> sole_earlier_users(const EvidenceLog& earlier, const LinesByPath& run_now) {
  std::map<std::pair<EvidenceLog::PathKey, uint32_t>, EvidenceLog::TestKey> sole_user;
  earlier.for_each([&](const EvidenceLog::Entry& entry) {
    const auto again = run_now.find(earlier.paths()[entry.path]);
    if (again == run_now.end() || !again->second.overlaps_packed(entry.packed_lines)) return;
    const LineSet lines = LineSet::unpacked(entry.packed_lines);
    for (const uint32_t line : lines.list()) {
      if (!again->second.holds(line)) continue;
      EvidenceLog::TestKey& user =
          sole_user.try_emplace({entry.path, line}, entry.test).first->second;
      if (user != entry.test || entry.touch == Touch::varied) user = EvidenceLog::outside_tests;
    }
  });
  std::set<std::string> users;
  for (const auto& [line, user] : sole_user) {
    if (user != EvidenceLog::outside_tests) users.insert(earlier.tests()[user]);
  }
  return users;
}

Evidence record_afresh(const Driver& driver, const Job& job, const Part& part) {
  const ScratchFolder scratch;
  return driver.record(job.in(scratch.path()), part);
}

}  // namespace

Evidence record_update(const Driver& driver, const Job& job, Part part, const Evidence& carried) {
  const auto is_rerun = [&](std::string_view id) {
    return part.holds(id) || part.holds(driver.function_of(id));
  };
  Evidence fresh = driver.record(job, part);
  if (!fresh.isolated) {
    const LinesByPath run_now = lines_run_by_tests(fresh, job.checkout.root);
    std::set<std::string> witnesses;
    for (const EvidenceLog& log : carried.logs) witnesses.merge(sole_earlier_users(log, run_now));
    std::erase_if(witnesses, is_rerun);
    if (!witnesses.empty()) {
      job.show(fmt::format("testsift: recording again, beside {} that may now share work.\n",
                           counted(witnesses.size(), "earlier test")));
      part.only->insert(witnesses.begin(), witnesses.end());
      fresh = record_afresh(driver, job, part);
    }
  }

  const TestResults results = results_in(fresh);
  std::vector<std::string> missing = missing_from(results, part);
  // A file or package may rightly have lost its last test.
  std::erase_if(missing, [&](const std::string& id) {
    return job.checkout.has(id) || (is_under(id, ".") && id == container_of(id));
  });
  if (!missing.empty()) {
    job.show(widening_notice(missing));
    return record_afresh(driver, job, {});
  }
  for (const EvidenceLog& log : carried.logs) {
    const auto has_run = [&](std::string_view id) { return results.contains(std::string(id)); };
    const auto is_carried = [&](std::string_view id) { return !is_rerun(id) && !has_run(id); };
    fresh.logs.push_back(with_tests(log, is_carried, has_run));
  }
  fresh.traced_opens &= carried.traced_opens;
  fresh.isolated &= carried.isolated;
  return fresh;
}

}  // namespace testsift
