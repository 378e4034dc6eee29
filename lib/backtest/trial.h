// One change, what a full run said of it, and what each rule would have run.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace testsift::backtest {

// A real commit, or the kind of a seeded fault.
enum class TrialKind : uint8_t { commit, body, declaration, shared, added, revert };

inline constexpr auto trial_kind_names =
    std::to_array<std::string_view>({"commit", "body", "declaration", "shared", "added", "revert"});

inline constexpr auto fault_kinds =
    std::to_array({TrialKind::body, TrialKind::declaration, TrialKind::shared, TrialKind::added,
                   TrialKind::revert});

inline std::string_view name_of(TrialKind kind) {
  return trial_kind_names.at(static_cast<size_t>(kind));
}

// What one rule would have run.
struct Score {
  bool runs_everything = false;
  uint64_t tests = 0;
  uint64_t microseconds = 0;
  std::vector<std::string> missed;  // The failing tests that it skips.
};

// Why a suite would have run whole.
struct WholeReason {
  std::string code;
  std::string path;
  std::string cure;  // A line for the config, where one would help, and otherwise advice.
};

struct Trial {
  TrialKind kind = TrialKind::commit;
  std::string title;       // The commit's subject, or what the fault did and where.
  std::string commit;      // Empty for a fault.
  std::string base;        // The commit that the patch applies to.
  std::string map_commit;  // Where the map was recorded.
  std::string patch;       // These three are absolute paths in the state folder.
  std::string map;         // This and the truth are empty if no map could narrow the change.
  std::string truth;
  std::vector<std::string> changed;
  bool touches_always_run = false;

  uint64_t tests = 0;
  uint64_t microseconds = 0;
  // The tests that fail now and did not at the base. A file or package that no longer loads
  // stands for its tests, and "(suite NAME)" for a suite that no longer starts.
  std::vector<std::string> failing;
  bool only_breaks_loading = false;
  std::vector<std::string> flaky;  // Would-be misses that a second run did not confirm.

  Score selected;
  Score file_level;
  uint64_t decision_microseconds = 0;
  std::vector<WholeReason> reasons;

  [[nodiscard]] bool is_fault() const { return kind != TrialKind::commit; }
  [[nodiscard]] bool would_go_green(const Score& score) const {
    return !failing.empty() && score.missed.size() == failing.size();
  }
};

// A commit or a fault on which there is no verdict.
struct LeftOut {
  std::string title;
  std::string cause;
};

struct Findings {
  std::string repository;
  std::string config;  // Absolute. Empty if there is none.
  std::vector<Trial> trials;
  std::vector<LeftOut> left_out;
};

}  // namespace testsift::backtest
