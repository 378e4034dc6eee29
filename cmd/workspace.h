// What every subcommand starts from: the checkout, its rules and where its map is.
#pragma once

#include <functional>
#include <string>

#include "lib/git/repository.h"
#include "lib/merge/merge.h"
#include "lib/model/impact_map.h"
#include "lib/model/rules.h"

namespace testsift {

struct GlobalOptions {
  std::string folder;
  std::string config;
  std::string map;
  std::string history;
};

class Workspace {
 public:
  // Moves to `options.folder` first.
  explicit Workspace(const GlobalOptions& options);

  [[nodiscard]] const Repository& repository() const { return repository_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }

  [[nodiscard]] fs::path config_path() const;  // Absolute. Empty if there is no config.
  [[nodiscard]] fs::path map_to_write() const;
  [[nodiscard]] fs::path map_to_read() const;
  [[nodiscard]] const fs::path& history_path() const { return history_path_; }

  // For commands that are about the map, and so cannot run without it.
  void with_map(const std::function<void(const ImpactMap&)>& use) const;

  // What a new map of this revision would describe.
  [[nodiscard]] Snapshot snapshot(const std::string& revision) const;
  void report_new_map(const Snapshot& snapshot, const MergeSummary& summary) const;

  // A path that the user typed, from the repository's root.
  [[nodiscard]] std::string path_in_repository(const std::string& typed) const;

 private:
  Repository repository_;
  Rules rules_;
  std::string chosen_config_;
  std::string chosen_map_;
  fs::path history_path_;
};

}  // namespace testsift
