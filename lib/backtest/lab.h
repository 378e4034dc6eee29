// Makes truths and maps, and keeps them in the state folder. That is all there is to resuming.
//
// A truth is named by its tree and the suites, and so outlives any change to testsift or its
// rules. A map is named by the program that recorded it too. Each file appears whole or not at all.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lib/backtest/scratch_tree.h"
#include "lib/backtest/truth.h"
#include "lib/base/failure.h"
#include "lib/model/rules.h"

namespace testsift::backtest {

// The first run of a commit may be its recording. The second is never measured.
enum class Take : uint8_t { first, second };

// One tree cannot be judged, though others may be.
struct NoVerdict : Failure {
  using Failure::Failure;
};

class Lab {
 public:
  // With `keeps_maps`, those of any build of testsift will do.
  Lab(ScratchTree& scratch, const Rules& rules, fs::path state, bool keeps_maps);

  // Records and runs the commit, to learn what the tests cost when nothing is wrong.
  // Throws Failure if no backtest could mean anything there.
  void calibrate(const std::string& commit);
  [[nodiscard]] const Truth& sound_run() const { return sound_run_; }  // Of that commit.

  // Both throw NoVerdict.
  Truth truth(const Tree& tree, Take take);
  fs::path map(const std::string& commit);

  [[nodiscard]] fs::path truth_path(const Tree& tree, Take take) const;
  [[nodiscard]] fs::path keep_patch(const std::string& patch) const;

 private:
  Truth perform(const Tree& tree, const std::optional<Usage>& limits,
                const std::function<Truth(int console)>& work);
  void require_verdict(const Truth& truth, const Tree& tree) const;
  [[nodiscard]] std::optional<fs::path> any_map(const std::string& commit) const;
  [[nodiscard]] fs::path log_path() const { return state_ / "last-run.log"; }

  ScratchTree* scratch_;
  const Rules* rules_;
  fs::path state_;
  bool keeps_maps_;
  uint64_t suites_hash_;
  uint64_t recorder_hash_;
  Truth sound_run_;
  std::optional<Usage> fault_limits_;
  std::optional<Usage> commit_limits_;
};

}  // namespace testsift::backtest
