#include "lib/suites/recording.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/changes/select_tests.h"
#include "lib/model/soundness.h"
#include "lib/source/facts.h"
#include "lib/store/map_reader.h"
#include "lib/suites/carry.h"
#include "lib/suites/update.h"

namespace testsift {
namespace {

// A suite that was recorded in shards has one Evidence for each.
std::map<uint32_t, Evidence> by_suite(std::vector<Evidence> sources, const Rules& rules) {
  std::map<uint32_t, Evidence> carried;
  for (Evidence& source : sources) {
    for (const uint32_t suite : suites_named(rules, source.suite)) {
      if (source.runner != rules.suites[suite].runner) continue;
      Evidence& all = carried.try_emplace(suite, Evidence{.traced_opens = true, .isolated = true})
                          .first->second;
      all.traced_opens &= source.traced_opens;
      all.isolated &= source.isolated;
      all.logs.push_back(std::move(source.logs.front()));
    }
  }
  return carried;
}

// Only running a test file as a whole shows which of its tests are gone.
void add_edited_test_files(Plan& plan, const Verdict& verdict, const Rules& rules) {
  for (const ChangeVerdict& change : verdict.changes) {
    const std::string& path = change.reason.path;
    const Family family = family_of(path);
    if (change.edit == EditKind::comments || change.edit == EditKind::deleted ||
        match_test_file(rules, path, family) != TestMatch::by_name) {
      continue;
    }
    const std::string container = container_for(path, family);
    for (const uint32_t suite : suites_running(rules, container, family))
      plan.add(suite, container);
  }
}

RecordingPlan plan_from(const ImpactMap& map, const Repository& repository, const Rules& rules,
                        const Snapshot& now, const fs::path& map_path) {
  const std::vector<std::string> commit = {map.header().commit};
  const bool is_usable =
      repository.find_commits(commit)[0] && repository.is_ancestor(commit[0], now.commit);
  const Verdict verdict = select_tests(
      repository, rules,
      {.map_path = map_path, .since = is_usable ? commit[0] : "HEAD", .keeps_drift = true});
  RecordingPlan recording{.plan = plan_for(verdict, rules),
                          .carried = by_suite(carry_forward(map, repository, now), rules)};
  add_edited_test_files(recording.plan, verdict, rules);
  for (uint32_t suite = 0; suite < rules.suites.size(); ++suite) {
    if (!recording.carried.contains(suite)) recording.plan.parts[suite] = Part{};
  }
  std::ranges::copy_if(verdict.reasons, std::back_inserter(recording.reasons), runs_whole,
                       &Reason::code);
  return recording;
}

bool has_unmeasured_children(const Evidence& evidence) {
  return std::ranges::any_of(evidence.logs, [](const EvidenceLog& log) {
    return std::ranges::any_of(log.results,
                               [](const auto& test) { return test.second.unmeasured_children; });
  });
}

void label(Evidence& evidence, const Suite& suite, const Part& part) {
  evidence.label = fmt::format("the recording of {}", suite.name);
  evidence.suite = suite.name;
  evidence.runner = suite.runner;
  evidence.origin = Origin::recorded;
  evidence.shard = part.shard;
  // Such a child may have opened another suite's files.
  evidence.traced_opens &= !has_unmeasured_children(evidence);
}

void throw_failures(const std::map<uint32_t, Attempt>& attempts, const Rules& rules) {
  std::vector<std::string> causes;
  std::vector<std::string> cures;
  for (const auto& [suite, attempt] : attempts) {
    if (!attempt.failure) continue;
    causes.push_back(
        fmt::format("cannot record {}: {}", rules.suites[suite].name, attempt.failure->what()));
    if (!holds(cures, attempt.failure->cure())) cures.push_back(attempt.failure->cure());
  }
  if (causes.empty()) return;
  throw Failure(fmt::to_string(fmt::join(causes, "\n")), fmt::to_string(fmt::join(cures, "; ")));
}

}  // namespace

RecordingPlan plan_recording(const Rules& rules, const Part& part) {
  return {.plan = {.parts = std::vector<std::optional<Part>>(rules.suites.size(), part)}};
}

RecordingPlan plan_update(const Repository& repository, const Rules& rules, const Snapshot& now,
                          const fs::path& map_path) {
  try {
    return plan_from(open_map(map_path), repository, rules, now, map_path);
  } catch (...) {
    RecordingPlan whole = plan_recording(rules, {});
    whole.reasons.push_back(reason_for(caught_map_fault(), map_path));
    return whole;
  }
}

std::vector<Evidence> record_suites(const Workplace& place, const SuiteList& suites,
                                    RecordingPlan recording) {
  std::vector<std::optional<Evidence>> fresh(place.rules.suites.size());
  const auto record = [&](uint32_t suite, const Driver& driver, const Job& job) {
    const Part& part = *recording.plan.parts[suite];
    fresh[suite] = part.only ? record_update(driver, job, part, recording.carried.at(suite))
                             : driver.record(job, part);
  };
  throw_failures(work_side_by_side(place, recording.plan.to_start(suites), record), place.rules);

  std::vector<Evidence> evidence;
  for (const uint32_t suite : suites) {
    evidence.push_back(std::move(fresh[suite] ? *fresh[suite] : recording.carried.at(suite)));
    label(evidence.back(), place.rules.suites[suite], recording.plan.parts[suite].value_or(Part{}));
  }
  return evidence;
}

void mark_edits_during_recording(std::vector<Evidence>& evidence, const Snapshot& before,
                                 const Snapshot& after) {
  if (before.commit != after.commit) {
    throw Failure("another commit was checked out while the tests ran", "record again");
  }
  for (const Snapshot::File& file : after.files) {
    const std::optional<NodeId> earlier = before.find(file.path);
    if (!earlier || before.files[*earlier].version != file.version) {
      evidence.front().stale_paths.push_back(file.path);
    }
  }
}

}  // namespace testsift
