// The faults of one commit, in an order that depends on its files and the seed alone. Asking for
// more keeps the earlier ones, and so their truths. Kinds take turns, and so do the ways of making
// each kind, so that a rare construct is tried as often as a common one.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lib/backtest/faults/mutations.h"
#include "lib/backtest/scratch_tree.h"
#include "lib/model/rules.h"

namespace testsift::backtest {

struct Fault {
  TrialKind kind = TrialKind::body;
  std::string title;
  std::string patch;
};

class FaultStream {
 public:
  // `paths` are git pathspecs.
  FaultStream(ScratchTree& scratch, const Rules& rules, std::string commit,
              const std::vector<std::string>& paths, uint64_t seed);

  // Nothing once every kind has run out.
  std::optional<Fault> next();

 private:
  using Pool = std::map<uint64_t, Mutation>;  // One way of making faults, by their lots.

  struct Revert {
    std::string commit;
    std::vector<std::string> sources;
  };

  void survey_files(const Rules& rules, const std::vector<std::string>& paths, uint64_t seed);
  void fill_pools(uint64_t seed);
  void find_reverts(const Rules& rules, const std::vector<std::string>& paths);
  std::optional<Fault> next_mutation(TrialKind kind);
  std::optional<Fault> next_revert();
  [[nodiscard]] std::string patch_on_disk() const;

  ScratchTree* scratch_;
  std::string commit_;
  Survey survey_;
  std::map<TrialKind, std::deque<Pool>> pools_;
  std::deque<Revert> reverts_;
  std::set<std::string> seen_patches_;
  size_t turn_ = 0;
};

}  // namespace testsift::backtest
