#include "lib/suites/checked_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/log_text.h"

namespace testsift {
namespace {

// A file answers through any of its tests, and a function through any of its parameters.
bool answers_for(const TestResults& results, const std::string& id) {
  const auto has_prefix = [&](const std::string& prefix) {
    const auto found = results.lower_bound(prefix);
    return found != results.end() && found->first.starts_with(prefix);
  };
  // A file that is reported as a whole was skipped as a whole, or could not be loaded.
  return results.contains(id) || has_prefix(id + "::") || has_prefix(id + "[") ||
         results.contains(std::string(container_of(id)));
}

bool has_failed_test(const RunReport& report) {
  return std::ranges::any_of(report.results,
                             [](const auto& test) { return is_failure(test.second.outcome); });
}

}  // namespace

std::vector<std::string> missing_from(const TestResults& results, const Part& part) {
  std::vector<std::string> missing;
  std::ranges::copy_if(part.only.value(), std::back_inserter(missing), [&](const std::string& id) {
    return !part.unchecked.contains(id) && !answers_for(results, id);
  });
  return missing;
}

std::string widening_notice(const std::vector<std::string>& missing) {
  const std::string others =
      missing.size() > 1 ? fmt::format(" and {} more", missing.size() - 1) : "";
  return fmt::format("testsift: {}{} did not run, so the whole suite runs.\n",
                     inert_line(missing.front()), others);
}

CheckedRun run_and_check(const Driver& driver, const Job& job, const Part& part,
                         const Arguments& forwarded, const IsQuarantined& is_quarantined) {
  CheckedRun run{.report = run_excusing(driver, job, part, forwarded, is_quarantined)};
  // The run is red already, and the user may have asked it to stop at the first failure.
  if (!part.only || (run.report.status != 0 && has_failed_test(run.report))) return run;
  run.missing = missing_from(run.report.results, part);
  if (run.missing.empty()) return run;

  job.show(widening_notice(run.missing));
  const ScratchFolder scratch;
  const Part whole{.order = part.order, .fails_fast = part.fails_fast};
  run.report = run_excusing(driver, job.in(scratch.path()), whole, forwarded, is_quarantined);
  return run;
}

}  // namespace testsift
