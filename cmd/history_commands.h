// The subcommands of `history`.
#pragma once

#include <string>
#include <vector>

#include "cmd/commands.h"

namespace testsift {

struct HistoryImportOptions {
  std::vector<std::string> paths;
  std::string suite;
  std::string commit = "HEAD";
  std::string since;
  bool shadow = false;
};

struct HistoryMergeOptions {
  std::vector<std::string> paths;
};

struct HistoryRunsOptions {
  size_t last = 20;
  std::string format = "human";
};

struct HistoryReportOptions {
  std::string format = "human";
};

int history_import_command(const Workspace& workspace, const HistoryImportOptions& options);
int history_merge_command(const Workspace& workspace, const HistoryMergeOptions& options);
int history_runs_command(const Workspace& workspace, const HistoryRunsOptions& options);
int history_accuracy_command(const Workspace& workspace, const HistoryReportOptions& options);
int history_flaky_command(const Workspace& workspace, const HistoryReportOptions& options);

// The paths, with each folder replaced by the wanted files anywhere below it.
std::vector<fs::path> files_named(const std::vector<std::string>& paths,
                                  bool (*is_wanted)(const fs::path&), std::string_view noun);

}  // namespace testsift
