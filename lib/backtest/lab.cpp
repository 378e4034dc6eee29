#include "lib/backtest/lab.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "lib/backtest/full_run.h"
#include "lib/backtest/journal.h"
#include "lib/base/hash.h"
#include "lib/base/locked_file.h"
#include "lib/store/map_reader.h"
#include "lib/suites/discover.h"

namespace testsift::backtest {
namespace {

constexpr uint64_t gigabyte = 1 << 30;

uint64_t hash_of_suites(const Rules& rules) {
  std::string text;
  for (const Suite& suite : rules.suites) {
    text +=
        fmt::format("{:?}{:?}{:?}{:?}{:?}{}{}", suite.name, suite.runner, suite.root.value_or(""),
                    suite.command, suite.list, suite.tests.list(), suite.exclude.list());
  }
  return hash_bytes(text);
}

// The program, and the parts of the config that go into a map.
uint64_t hash_of_recorder(const Rules& rules) {
  return hash_bytes(fmt::format("{}{}{}{}", rules.always_run.list(), rules.ignore.list(),
                                rules.trust_coverage.list(), rules.generated),
                    hash_bytes(read_file("/proc/self/exe")));
}

// The recording paid for a cold build, which a fault may cause again. Wall time gets the most
// room, as it depends on what else the machine is doing.
Usage limits_for(const Usage& recording, const Usage& run, int factor) {
  return {factor * (recording.wall_seconds + 5 * run.wall_seconds + 20),
          factor * (recording.cpu_seconds + 2 * run.cpu_seconds + 3),
          factor * (2 * std::max(recording.bytes, run.bytes) + gigabyte)};
}

// One that is damaged, or of a later schema, is recorded again.
bool is_usable_map(const fs::path& path) {
  try {
    open_map(path);
    return true;
  } catch (const UnusableMap&) {
    return false;
  }
}

bool has_passing_test(const SuiteTruth& suite) {
  return std::ranges::any_of(
      suite.tests, [](const auto& test) { return test.second.outcome == Outcome::passed; });
}

}  // namespace

Lab::Lab(ScratchTree& scratch, const Rules& rules, fs::path state, bool keeps_maps)
    : scratch_(&scratch),
      rules_(&rules),
      state_(std::move(state)),
      keeps_maps_(keeps_maps),
      suites_hash_(hash_of_suites(rules)),
      recorder_hash_(hash_of_recorder(rules)) {}

void Lab::calibrate(const std::string& commit) {
  const Tree tree{commit};
  const fs::path map_path = map(commit);
  const Truth recording = truth(tree, Take::first);
  sound_run_ = truth(tree, Take::second);
  for (const auto& [name, suite] : sound_run_.suites) {
    if (!suite.is_red || has_passing_test(suite)) continue;
    // It is the environment that has to change, so none of this will hold next time.
    for (const Take take : {Take::first, Take::second}) fs::remove(truth_path(tree, take));
    fs::remove(map_path);
    throw Failure(fmt::format("no test of {} passes in a fresh checkout of {:.12}", name, commit),
                  fmt::format("see {}, and give --link any ignored folder that the tests need",
                              log_path().string()));
  }
  fault_limits_ = limits_for(recording.usage, sound_run_.usage, 1);
  commit_limits_ = limits_for(recording.usage, sound_run_.usage, 4);
}

fs::path Lab::truth_path(const Tree& tree, Take take) const {
  return state_ / "truth" /
         fmt::format("{:.12}-{:016x}-{}.json", tree.commit, hash_bytes(tree.patch, suites_hash_),
                     static_cast<int>(take) + 1);
}

fs::path Lab::keep_patch(const std::string& patch) const {
  fs::path path = state_ / "patches" / fmt::format("{:016x}.patch", hash_bytes(patch));
  replace_file(path, patch);
  return path;
}

Truth Lab::truth(const Tree& tree, Take take) {
  const fs::path path = truth_path(tree, take);
  if (!fs::exists(path)) {
    const auto run = [&](int console) {
      return run_everything(scratch_->repository(), *rules_, console);
    };
    replace_file(
        path, truth_text(perform(tree, tree.patch.empty() ? commit_limits_ : fault_limits_, run)));
  }
  Truth truth = read_truth(path);
  require_verdict(truth, tree);
  return truth;
}

void Lab::require_verdict(const Truth& truth, const Tree& tree) const {
  if (truth.problem.empty()) return;
  throw NoVerdict(fmt::format("at {:.12}, {}", tree.commit, truth.problem),
                  fmt::format("{}; the runners' output is in {}", truth.cure, log_path().string()));
}

std::optional<fs::path> Lab::any_map(const std::string& commit) const {
  std::optional<fs::path> newest;
  std::error_code absent;
  for (const fs::directory_entry& build : fs::directory_iterator(state_ / "maps", absent)) {
    const fs::path path = build.path() / fmt::format("{:.12}-{:016x}.db", commit, suites_hash_);
    if (is_usable_map(path) &&
        (!newest || fs::last_write_time(*newest) < fs::last_write_time(path))) {
      newest = path;
    }
  }
  return newest;
}

fs::path Lab::map(const std::string& commit) {
  fs::path path =
      state_ / fmt::format("maps/{:016x}/{:.12}-{:016x}.db", recorder_hash_, commit, suites_hash_);
  if (is_usable_map(path)) return path;
  if (std::optional<fs::path> other = keeps_maps_ ? any_map(commit) : std::nullopt) return *other;

  const Tree tree{commit};
  const fs::path draft = scratch_->temporary_folder() / "map.db";
  const Truth recording = perform(tree, commit_limits_, [&](int console) {
    return record_everything(scratch_->repository(), *rules_, console, draft);
  });
  require_verdict(recording, tree);
  const fs::path first_truth = truth_path(tree, Take::first);
  if (!fs::exists(first_truth)) replace_file(first_truth, truth_text(recording));
  replace_file(path, read_file(draft));
  return path;
}

Truth Lab::perform(const Tree& tree, const std::optional<Usage>& limits,
                   const std::function<Truth(int console)>& work) {
  scratch_->check_out(tree);
  scratch_->note_a_run();
  const fs::path result = scratch_->temporary_folder() / "result.json";
  const fs::path temporary = scratch_->temporary_folder() / "tmp";
  fs::remove(result);
  fs::create_directories(temporary);
  const Descriptor console(
      open(log_path().c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666));
  const Watched watched = run_watched(
      [&] {
        setenv("TMPDIR", temporary.c_str(), 1);  // What a killed runner leaves goes with the rest.
        try {
          replace_file(result, truth_text(work(console.get())));
        } catch (const Failure& failure) {
          replace_file(result, truth_text({.problem = failure.what(), .cure = failure.cure()}));
        }
      },
      limits);
  if (!watched.gave_up && !fs::exists(result)) {
    throw Failure("the process that ran the tests was killed", "run the command again to resume");
  }
  Truth truth = watched.gave_up ? Truth{.problem = "the tests kept overrunning their limits",
                                        .cure = "check that they end"}
                                : read_truth(result);
  truth.usage = watched.usage;
  return truth;
}

}  // namespace testsift::backtest
