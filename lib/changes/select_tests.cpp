#include "lib/changes/select_tests.h"

#include <fmt/ranges.h>

#include <functional>
#include <future>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/changes/arrivals.h"
#include "lib/changes/edits.h"
#include "lib/changes/own_outputs.h"
#include "lib/git/base_branch.h"
#include "lib/model/soundness.h"
#include "lib/select/decide.h"
#include "lib/store/map_reader.h"

namespace testsift {
namespace {

constexpr std::string_view deepen = "this clone is shallow: run `git fetch --unshallow`";

struct Commits {
  std::string head;
  std::vector<std::string> merge_bases;
  bool has_map_commit = false;
  std::vector<TreeDifference> committed;  // From each merge base to the head.
};

Commits find_commits(const Repository& repository, const SelectRequest& request,
                     const std::string& map_commit) {
  const BaseCandidates base = base_candidates(request.since);
  std::vector<std::string> revisions = {request.head.empty() ? "HEAD" : request.head, map_commit};
  append(revisions, base.revisions);
  if (request.base_is_optional && request.since.empty()) revisions.push_back(revisions[0]);
  const std::vector<std::optional<std::string>> found = repository.find_commits(revisions);
  if (!found[0]) {
    throw Failure(fmt::format("{} names no commit here", revisions[0]),
                  request.head.empty() ? "make a first commit" : "check the name given to --head");
  }
  for (size_t i = 2; i < found.size(); ++i) {
    if (!found[i]) continue;
    // The base is usually its own merge base, so that comparison starts before git confirms it.
    const bool needs_comparison = request.files.empty() && found[i] != found[0];
    auto likely = std::async(needs_comparison ? std::launch::async : std::launch::deferred,
                             [&] { return repository.compare(*found[i], *found[0]); });
    Commits commits{*found[0], repository.merge_bases(*found[i], *found[0]), found[1].has_value()};
    for (const std::string& merge_base : commits.merge_bases) {
      if (!request.files.empty()) break;
      append(commits.committed,
             merge_base == found[i] ? likely.get() : repository.compare(merge_base, commits.head));
    }
    if (!commits.merge_bases.empty()) return commits;
    throw Failure(fmt::format("{} and {} have no common ancestor here", revisions[i], revisions[0]),
                  repository.is_shallow() ? std::string(deepen)
                                          : "pass --since the branch that this one started from");
  }
  throw Failure(base.cause, base.cure);
}

std::optional<Reason> check_usable(const MapHeader& header, const Commits& commits,
                                   const Repository& repository, const Rules& rules) {
  for (const Batch& batch : header.batches) {
    if (!batch.shard.is_whole()) return Reason{Code::map_partial, "", batch.shard.text()};
  }
  const double days = header.age_in_days();
  if (days > rules.max_age_days || rules.max_age_days == 0) {
    return Reason{Code::map_too_old, "",
                  fmt::format("{:.1f} days, and the limit is {:g}", days, rules.max_age_days)};
  }
  if (commits.has_map_commit && (holds(commits.merge_bases, header.commit) ||
                                 repository.is_ancestor(header.commit, commits.head))) {
    return std::nullopt;
  }
  return Reason{commits.has_map_commit ? Code::map_not_ancestor : Code::map_commit_absent, "",
                fmt::format("{:.12}", header.commit),
                std::string(repository.is_shallow() ? deepen : "")};
}

// A suite that only the map names, from `build --suite` with no config, owns no path.
void add_suites_of_map(Rules& rules, const MapHeader& header) {
  for (const Batch& batch : header.batches) {
    if (batch.suite.empty() || !suites_named(rules, batch.suite).empty()) continue;
    rules.suites.push_back(
        {.name = batch.suite, .runner = batch.runner.empty() ? "generic" : batch.runner});
  }
}

FileVersion version_of_named(const Repository& repository, const SelectRequest& request,
                             const Commits& commits, const std::string& path) {
  return request.head.empty() ? version_on_disk(repository, path)
                              : repository.version_in(commits.head, path);
}

}  // namespace

Reason reason_for(const UnusableMap& error, const fs::path& map_path) {
  const std::string shown = map_path.lexically_proximate(fs::current_path());
  switch (error.cause()) {
    case UnusableMap::Cause::missing:
      return {Code::map_missing, "", shown};
    case UnusableMap::Cause::unknown_schema:
      return {Code::map_schema, "", fmt::format("{}: {}", shown, error.what())};
    case UnusableMap::Cause::damaged:
      break;
  }
  return {Code::map_damaged, "", fmt::format("{}: {}", shown, error.what())};
}

Verdict select_tests(const Repository& repository, Rules rules, const SelectRequest& request) {
  std::optional<WorktreeQuery> worktree;
  if (request.head.empty() && request.files.empty()) worktree.emplace(repository);

  std::optional<ImpactMap> map;
  std::optional<Reason> problem;
  try {
    add_suites_of_map(rules, map.emplace(open_map(request.map_path)).header());
  } catch (const UnusableMap& error) {
    problem = reason_for(error, request.map_path);
  }
  // Without a map, only the config can show that a suite's name is wrong.
  DecideOptions options{
      .with_routes = request.with_routes, .keeps_drift = request.keeps_drift, .past = request.past};
  if (!request.suite.empty() && (map || !rules.suites.empty())) {
    options.only_suite = require_suite(rules, request.suite);
  }
  const Commits commits = find_commits(repository, request, map ? map->header().commit : "HEAD");
  if (map) problem = check_usable(map->header(), commits, repository, rules);

  ChangeSet changes;
  add_committed(changes, commits.committed);
  for (const std::string& base : commits.merge_bases) {
    if (!problem) add_drift(changes, repository.compare(map->header().commit, base));
  }
  if (worktree) {
    std::vector<UncommittedChange> uncommitted = worktree->wait();
    if (request.ignores_untracked)
      std::erase_if(uncommitted, std::mem_fn(&UncommittedChange::untracked));
    add_uncommitted(changes, uncommitted);
  }
  for (const std::string& path : request.files) {
    add_named(changes, path, version_of_named(repository, request, commits, path));
  }
  const OwnOutputs own_outputs(repository, rules, request.map_path);
  own_outputs.remove_from(changes);
  if (problem) return decide_without_map(list_changes(changes), *problem, rules);

  try {
    add_dirty_at_build(changes, *map);
    own_outputs.remove_inputs_from(changes, *map);
    std::vector<Change> described = describe_changes(changes, repository, *map, rules);
    find_arrivals(described, changes, repository, *map, rules);
    return decide(described, *map, rules, options);
  } catch (...) {
    const UnusableMap error = caught_map_fault();
    return decide_without_map(list_changes(changes), reason_for(error, request.map_path), rules);
  }
}

}  // namespace testsift
