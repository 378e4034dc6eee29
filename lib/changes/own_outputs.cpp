#include "lib/changes/own_outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/store/map_writer.h"

namespace testsift {

OwnOutputs::OwnOutputs(const Repository& repository, const Rules& rules, const fs::path& map_path)
    : repository_(&repository), rules_(&rules), map_(repository.locate(map_path)) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status{};
    if (fstat(stream, &status) == 0 && S_ISREG(status.st_mode)) {
      redirections_.emplace_back(status.st_dev, status.st_ino);
    }
  }
}

bool OwnOutputs::is_redirection(std::string_view path) const {
  struct stat status{};
  return !redirections_.empty() && lstat((repository_->root() / path).c_str(), &status) == 0 &&
         std::ranges::count(redirections_,
                            std::pair<uint64_t, uint64_t>(status.st_dev, status.st_ino)) != 0;
}

bool OwnOutputs::is_store(std::string_view path) const {
  if (map_ && is_part_of_map(*map_, path)) return true;
  const std::string& history = rules_->history_path;
  return !history.empty() && path.starts_with(history) &&
         is_one_of(path.substr(history.size()), {"", ".lock", ".draft", ".damaged"});
}

bool OwnOutputs::holds(std::string_view path, bool is_untracked) const {
  const bool is_litter = is_untracked && rules_->is_litter(path);
  return is_store(path) || is_litter || is_redirection(path);
}

void OwnOutputs::remove_from(ChangeSet& changes) const {
  std::erase_if(changes, [&](const auto& change) {
    return !change.second.is_named && holds(change.first, change.second.is_untracked);
  });
}

void OwnOutputs::remove_inputs_from(ChangeSet& changes, const ImpactMap& map) const {
  if (changes.empty()) return;
  const std::vector<std::string_view> inputs = map.own_inputs();  // Sorted.
  std::erase_if(changes, [&](const auto& change) {
    return !change.second.is_named &&
           std::ranges::binary_search(inputs, std::string_view(change.first));
  });

  const auto config = changes.find(rules_->config_path);
  const std::optional<NodeId> measured = map.find_file(rules_->config_path);
  if (config == changes.end() || !measured) return;
  const PathHistory& history = config->second;
  const bool was_dirty =
      std::ranges::count(map.header().dirty_files, config->first, &DirtyFile::path) != 0;
  if (history.is_committed || history.is_named || (history.is_drift() && !was_dirty)) return;
  if (repository_->hash_files({&config->first, 1}).at(0) == map.version(*measured).blob) {
    changes.erase(config);
  }
}

}  // namespace testsift
