#include "formats/output/history.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/history_commands.h"
#include "cmd/terminal.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/history/store.h"

namespace testsift {
namespace {

int print(const std::string& format, const auto& subject) {
  print_result(format == "json" ? as_json(subject) : as_text(subject));
  return exit_done;
}

}  // namespace

std::vector<fs::path> files_named(const std::vector<std::string>& paths,
                                  bool (*is_wanted)(const fs::path&), std::string_view noun) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) throw Failure(fmt::format("{} does not exist", path), "check the path");
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file() && is_wanted(entry)) found.push_back(entry);
    }
    if (found.empty()) print_note(fmt::format("{} holds no {}", path, noun));
    std::ranges::sort(found);
    append(files, found);
  }
  return files;
}

int history_merge_command(const Workspace& workspace, const HistoryMergeOptions& options) {
  const std::vector<fs::path> files = files_named(options.paths, may_be_history, "history");
  History incoming;
  for (const fs::path& file : files) incoming.add(read_history(file).take_runs());
  const size_t added = add_to_history(workspace.history_path(), std::move(incoming).take_runs());
  print_note(
      fmt::format("merged {}: {}", counted(files.size(), "file"), counted(added, "new run")));
  return exit_done;
}

int history_runs_command(const Workspace& workspace, const HistoryRunsOptions& options) {
  const History history = read_history(workspace.history_path());
  const std::span<const StoredRun> runs = history.runs();
  return print(options.format,
               RecentRuns{runs.last(std::min(options.last, runs.size())), runs.size(),
                          read_failing_tests(workspace.history_path())});
}

int history_accuracy_command(const Workspace& workspace, const HistoryReportOptions& options) {
  return print(options.format, accuracy_of(read_history(workspace.history_path())));
}

int history_flaky_command(const Workspace& workspace, const HistoryReportOptions& options) {
  return print(options.format, flaky_tests(read_history(workspace.history_path())));
}

}  // namespace testsift
