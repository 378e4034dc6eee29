#include "lib/backtest/backtest.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "lib/backtest/examiner.h"
#include "lib/backtest/faults/fault_stream.h"
#include "lib/backtest/journal.h"
#include "lib/base/locked_file.h"
#include "lib/base/text.h"
#include "lib/record/interrupt.h"
#include "lib/record/job.h"

namespace testsift::backtest {
namespace {

// Where tests notice little, the search for faults that they do notice has to end.
constexpr size_t tries_per_fault = 6;
constexpr size_t fewest_tries = 30;

using Tell = std::function<void(const std::string&)>;

// A backtest that is still at work keeps the file that it had, and so never mixes its lines in.
Descriptor start_journal(const fs::path& state) {
  const fs::path path = state / "journal.jsonl";
  if (!fs::exists(state) || fs::is_empty(state)) {
    write_file(state / ".gitignore", "*\n");
  } else if (!fs::exists(path) && !fs::exists(state / "patches")) {
    throw Failure(fmt::format("{} holds other files than a backtest's", state.string()),
                  "give --state a new folder");
  }
  replace_file(path, "");
  return Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

std::string outcome_of(const Trial& trial) {
  const std::string misses =
      trial.selected.missed.empty() ? "" : fmt::format(", {} MISSED", trial.selected.missed.size());
  return fmt::format("selects {} of {}, {} failing{}", trial.selected.tests, trial.tests,
                     trial.failing.size(), misses);
}

class Backtest {
 public:
  Backtest(const Repository& user, const Rules& rules, const Request& request, std::string head,
           const Tell& tell)
      : rules_(rules),
        request_(request),
        tell_(tell),
        head_(std::move(head)),
        journal_(start_journal(request.state)),
        scratch_(user, head_, request.links),
        lab_(scratch_, rules, request.state, request.keeps_maps),
        findings_{.repository = user.root()} {}

  Findings conduct_all() {
    tell_(fmt::format("recording and running {:.12} in a scratch tree", head_));
    lab_.calibrate(head_);
    replay_commits();
    if (request_.faults > 0) seed_faults();
    if (findings_.trials.empty()) {
      throw Failure(findings_.left_out.empty() ? "there is no commit with a parent to replay"
                                               : findings_.left_out.front().cause,
                    "name other paths, fetch more history, or ask for --faults");
    }
    return std::move(findings_);
  }

 private:
  // Newest first, so that a commit's recording, made for its child, serves as its own truth.
  void replay_commits() {
    const std::string log = scratch_.git(
        Arguments{"rev-list", "--no-commit-header", "--format=%H %s", "--min-parents=1",
                  request_.no_merges ? "--no-merges" : "--first-parent",
                  fmt::format("--max-count={}", request_.commits), head_, "--"} +
        request_.paths);
    const std::vector<std::string_view> lines = split_lines(log);
    size_t number = 0;
    for (std::string_view line : lines) {
      const std::string commit(take_until(line, ' '));
      const std::string base = ancestor_of(commit, 1).value();
      conduct({.title = fmt::format("{:.8} {}", commit, line), .commit = commit, .base = base},
              scratch_.git({"diff-tree", "--patch", "--binary", base, commit}),
              fmt::format("commit {}/{}", ++number, lines.size()));
    }
  }

  void seed_faults() {
    if (const std::optional<std::string> commit = ancestor_of(head_, request_.map_age)) {
      lab_.map(*commit);  // Without it no fault can be judged, so a failure ends the backtest.
    } else {
      throw Failure(
          fmt::format("{:.12} has fewer than {}", head_, counted(request_.map_age, "ancestor")),
          "lower --map-age, or fetch more history");
    }
    FaultStream stream(scratch_, rules_, head_, request_.paths, request_.seed);
    const size_t most_tries = std::max(fewest_tries, tries_per_fault * request_.faults);
    size_t tries = 0;
    size_t noticed = 0;
    for (; noticed < request_.faults && tries < most_tries; ++tries) {
      std::optional<Fault> fault = stream.next();
      if (!fault) break;
      const Trial* trial =
          conduct({.kind = fault->kind, .title = std::move(fault->title), .base = head_},
                  fault->patch, fmt::format("fault {}/{}", noticed + 1, request_.faults));
      if (trial != nullptr && !trial->failing.empty() && !trial->only_breaks_loading) ++noticed;
    }
    if (noticed > 0) return;
    if (tries == 0) {
      throw Failure("there is no source in a language that faults can be seeded in",
                    "name other paths, or replay commits alone with --faults 0");
    }
    throw Failure(fmt::format("no test failed under any of {}, so they prove nothing",
                              counted(tries, "fault")),
                  "check that the tests load the code from the folder that they run in");
  }

  // Null if there is no verdict.
  const Trial* conduct(Trial trial, const std::string& patch, const std::string& position) {
    const auto tell = [&](std::string_view outcome) {
      tell_(fmt::format("{}: {}: {}", position, trial.title, outcome));
    };
    try {
      const std::optional<std::string> map_commit = ancestor_of(trial.base, request_.map_age);
      if (!map_commit) throw NoVerdict("the history does not reach back to its map", "");
      trial.map_commit = *map_commit;
      Examiner{scratch_, lab_, rules_}.examine(trial, patch);
    } catch (const NoVerdict& failure) {
      tell(fmt::format("left out: {}", failure.what()));
      findings_.left_out.push_back({trial.title, failure.what()});
      return nullptr;
    }
    if (!write_all(journal_.get(), journal_line(trial))) {
      throw Failure("cannot write the journal", "check the free space of the state folder");
    }
    tell(outcome_of(trial));
    return &findings_.trials.emplace_back(std::move(trial));
  }

  [[nodiscard]] std::optional<std::string> ancestor_of(const std::string& commit,
                                                       size_t steps) const {
    return scratch_.repository().find_commits({{fmt::format("{}~{}", commit, steps)}})[0];
  }

  const Rules& rules_;
  const Request& request_;
  const Tell& tell_;
  std::string head_;
  Descriptor journal_;
  ScratchTree scratch_;
  Lab lab_;
  Findings findings_;
};

}  // namespace

Findings run(const Repository& repository, Rules rules, const Request& request, const Tell& tell) {
  if (request.commits == 0 && request.faults == 0) {
    throw Failure("there is nothing to measure", "raise --commits or --faults");
  }
  const std::optional<std::string> head = repository.find_commits({{request.head}})[0];
  if (!head) {
    throw Failure(fmt::format("{} names no commit here", request.head),
                  "check the name given to --head, or make a first commit");
  }
  // A kept map's age says when the backtest began, and nothing about the commit.
  rules.max_age_days = std::numeric_limits<double>::infinity();
  forward_interrupts();
  try {
    return Backtest(repository, rules, request, *head, tell).conduct_all();
  } catch (const Failure&) {
    throw_if_interrupted();  // Ctrl-C may have reached a git command first.
    throw;
  }
}

}  // namespace testsift::backtest
