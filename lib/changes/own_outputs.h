// Files that testsift or a test run leaves in the checkout, which are not changes.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/changes/path_history.h"
#include "lib/model/rules.h"

namespace testsift {

class OwnOutputs {
 public:
  OwnOutputs(const Repository& repository, const Rules& rules, const fs::path& map_path);

  // The map, the history, runner litter, and the files that our own output is redirected to.
  [[nodiscard]] bool holds(std::string_view path, bool is_untracked) const;

  // The map or the history, which are no change even where they are tracked.
  [[nodiscard]] bool is_store(std::string_view path) const;

  void remove_from(ChangeSet& changes) const;

  // The coverage that the map was built from, and a config that is uncommitted now as it was then.
  void remove_inputs_from(ChangeSet& changes, const ImpactMap& map) const;

 private:
  [[nodiscard]] bool is_redirection(std::string_view path) const;

  const Repository* repository_;
  const Rules* rules_;
  std::optional<std::string> map_;
  std::vector<std::pair<uint64_t, uint64_t>> redirections_;  // Device and inode.
};

}  // namespace testsift
