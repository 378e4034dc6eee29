#include "lib/backtest/faults/fault_stream.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/backtest/faults/targets.h"
#include "lib/base/hash.h"
#include "lib/base/text.h"
#include "lib/record/job.h"
#include "lib/source/languages.h"

namespace testsift::backtest {
namespace {

// A sample of a large repository serves as well as all of it.
constexpr size_t most_files = 500;
constexpr size_t largest_file = 500'000;
constexpr size_t largest_pool = 200;
constexpr size_t commits_to_revert = 500;

}  // namespace

FaultStream::FaultStream(ScratchTree& scratch, const Rules& rules, std::string commit,
                         const std::vector<std::string>& paths, uint64_t seed)
    : scratch_(&scratch), commit_(std::move(commit)) {
  scratch.check_out({commit_});
  survey_files(rules, paths, seed);
  fill_pools(seed);
  find_reverts(rules, paths);
}

void FaultStream::survey_files(const Rules& rules, const std::vector<std::string>& paths,
                               uint64_t seed) {
  const std::string listing = scratch_->git(Arguments{"ls-files", "-z", "--"} + paths);
  std::vector<std::string_view> files = split(listing, '\0');
  std::erase_if(files, [&](std::string_view path) { return role_of(path, rules) == Role::none; });
  std::ranges::sort(files, {}, [&](std::string_view path) { return hash_bytes(path, seed); });
  files.resize(std::min(files.size(), most_files));
  for (const std::string_view path : files) {
    const fs::path file = scratch_->repository().root() / path;
    // Writing through a link could leave the scratch tree.
    if (!fs::is_regular_file(fs::symlink_status(file)) || fs::file_size(file) > largest_file) {
      continue;
    }
    survey_.add(std::string(path), read_file(file), role_of(path, rules) == Role::test);
  }
}

void FaultStream::fill_pools(uint64_t seed) {
  std::map<TrialKind, std::map<uint64_t, Pool>> by_way;
  for (const auto& file : survey_.files()) {
    find_mutations(*file, survey_, [&](Mutation mutation) {
      // Test files share one turn, and a fault in a test's own body would prove little.
      if (file->is_test && mutation.kind == TrialKind::body) return;
      const std::string_view way = file->is_test ? "in tests" : mutation.name;
      Pool& pool = by_way[mutation.kind][hash_bytes(way, seed)];
      const uint64_t lot = hash_bytes(
          fmt::format("{}:{}:{}", file->path, mutation.start, mutation.replacement), seed);
      pool.emplace(lot, std::move(mutation));
      if (pool.size() > largest_pool) pool.erase(std::prev(pool.end()));
    });
  }
  for (auto& [kind, ways] : by_way) {
    for (auto& [order, pool] : ways) pools_[kind].push_back(std::move(pool));
  }
}

// Commits that changed tests too come first, as their tests are the likeliest to notice.
void FaultStream::find_reverts(const Rules& rules, const std::vector<std::string>& paths) {
  const std::string log =
      scratch_->git(Arguments{"rev-list", "--no-merges", "--min-parents=1",
                              fmt::format("--max-count={}", commits_to_revert), commit_, "--"} +
                    paths);
  std::deque<Revert> untested;
  const std::string changes = scratch_->git(
      {"diff-tree", "--stdin", "-r", "-z", "--name-only", "--diff-filter=AM", "--format=/%H"}, log);
  Revert revert;
  bool has_tests = false;
  const auto finish = [&] {
    if (!revert.sources.empty()) (has_tests ? reverts_ : untested).push_back(revert);
  };
  for (std::string_view entry : split(changes, '\0')) {
    if (entry.starts_with('\n')) entry.remove_prefix(1);
    if (entry.starts_with('/')) {  // No path does.
      finish();
      revert = {std::string(entry.substr(1))};
      has_tests = false;
    } else if (const Role role = role_of(entry, rules); role == Role::source) {
      revert.sources.emplace_back(entry);
    } else {
      has_tests |= role == Role::test;
    }
  }
  finish();
  reverts_.insert(reverts_.end(), untested.begin(), untested.end());
}

std::optional<Fault> FaultStream::next() {
  for (size_t exhausted = 0; exhausted < fault_kinds.size();) {
    const TrialKind kind = fault_kinds.at(turn_++ % fault_kinds.size());
    scratch_->check_out({commit_});
    std::optional<Fault> fault = kind == TrialKind::revert ? next_revert() : next_mutation(kind);
    if (fault && !fault->patch.empty() && seen_patches_.insert(fault->patch).second) return fault;
    exhausted = fault ? 0 : exhausted + 1;
  }
  return std::nullopt;
}

std::optional<Fault> FaultStream::next_mutation(TrialKind kind) {
  for (std::deque<Pool>& ways = pools_[kind]; !ways.empty();) {
    Pool& pool = ways.front();
    const Mutation mutation = std::move(pool.extract(pool.begin()).mapped());
    const std::string& path = mutation.file->path;
    const std::string text = mutation.mutated_text();
    const bool parses = !SyntaxTree(language_of(path)->grammar(), text).has_error();
    if (parses && !pool.empty()) ways.push_back(std::move(pool));
    if (parses || ways.front().empty()) ways.pop_front();
    if (!parses) continue;

    write_file(scratch_->repository().root() / path, text);
    const auto line = std::count(text.begin(), text.begin() + mutation.start, '\n') + 1;
    return Fault{kind, fmt::format("{} in {}:{}", mutation.name, path, line), patch_on_disk()};
  }
  return std::nullopt;
}

std::optional<Fault> FaultStream::next_revert() {
  while (!reverts_.empty()) {
    const Revert revert = std::move(reverts_.front());
    reverts_.pop_front();
    const std::string patch =
        scratch_->git(Arguments{"--literal-pathspecs", "diff-tree", "--patch", "--binary",
                                "--unified=1", revert.commit, revert.commit + "^", "--"} +
                      revert.sources);
    // Later commits may have changed the same lines.
    if (scratch_->repository().start({"apply", "--whitespace=nowarn"}, patch).wait().status == 0) {
      return Fault{TrialKind::revert, fmt::format("the source of {:.8} reverted", revert.commit),
                   patch_on_disk()};
    }
  }
  return std::nullopt;
}

// Plumbing, whose text no setting of the user's changes.
std::string FaultStream::patch_on_disk() const {
  return scratch_->git({"diff-index", "--patch", "--binary", "--full-index", commit_, "--"});
}

}  // namespace testsift::backtest
