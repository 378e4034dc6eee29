#include "cmd/workspace.h"

#include <fmt/format.h>

#include "cmd/terminal.h"
#include "config/config.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"
#include "lib/changes/own_outputs.h"
#include "lib/changes/select_tests.h"
#include "lib/git/snapshot.h"
#include "lib/model/soundness.h"
#include "lib/store/map_reader.h"

namespace testsift {
namespace {

Repository repository_at(const std::string& folder) {
  std::error_code error;
  if (!folder.empty()) fs::current_path(folder, error);
  if (error) throw Failure(fmt::format("cannot enter {}: {}", folder, error.message()), "check -C");
  return Repository::discover();
}

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(fs::symlink_status(path, unreadable));
}

}  // namespace

Workspace::Workspace(const GlobalOptions& options)
    : repository_(repository_at(options.folder)),
      rules_(load_rules(repository_.root(), options.config)),
      chosen_config_(options.config),
      chosen_map_(options.map),
      history_path_(options.history.empty() ? map_to_write().replace_filename("history.db")
                                            : fs::absolute(options.history)) {
  rules_.history_path = repository_.locate(history_path_).value_or("");
}

fs::path Workspace::config_path() const {
  if (!chosen_config_.empty()) return fs::absolute(chosen_config_);
  return rules_.config_path.empty() ? fs::path() : repository_.root() / rules_.config_path;
}

fs::path Workspace::map_to_write() const {
  return chosen_map_.empty() ? repository_.root() / ".testsift/impact.db"
                             : fs::absolute(chosen_map_);
}

fs::path Workspace::map_to_read() const {
  const fs::path of_testpick = repository_.root() / ".testpick/impact.json";
  return chosen_map_.empty() && !is_there(map_to_write()) && is_there(of_testpick) ? of_testpick
                                                                                   : map_to_write();
}

void Workspace::with_map(const std::function<void(const ImpactMap&)>& use) const {
  try {
    use(open_map(map_to_read()));
  } catch (...) {
    const Reason reason = reason_for(caught_map_fault(), map_to_read());
    throw Failure(reason.message(), std::string(reason.advice()));
  }
}

Snapshot Workspace::snapshot(const std::string& revision) const {
  const OwnOutputs own_outputs(repository_, rules_, map_to_write());
  return take_snapshot(repository_, revision,
                       [&](std::string_view path) { return own_outputs.holds(path, true); });
}

void Workspace::report_new_map(const Snapshot& snapshot, const MergeSummary& summary) const {
  for (const std::string& note : summary.notes) print_note(note);
  print_note(fmt::format("wrote {}: {}, {} measured, at commit {:.12}",
                         map_to_write().lexically_proximate(fs::current_path()).string(),
                         counted(summary.tests, "test"), counted(summary.files, "file"),
                         snapshot.commit));
}

std::string Workspace::path_in_repository(const std::string& typed) const {
  // `git diff --name-only` prints paths from the root, wherever it is run.
  const fs::path from_root = repository_.root() / typed;
  const fs::path path = !is_there(typed) && is_there(from_root) ? from_root : fs::path(typed);
  const std::optional<std::string> inside = typed.empty() ? std::nullopt : repository_.locate(path);
  if (!inside) {
    throw Failure(
        fmt::format("\"{}\" is not in the repository {}", typed, repository_.root().string()),
        "name a file inside it");
  }
  if (fs::is_directory(fs::symlink_status(path)) && (inside->empty() || !is_there(path / ".git"))) {
    throw Failure(fmt::format("{} is a folder", typed), "name the files in it");
  }
  return *inside;
}

}  // namespace testsift
