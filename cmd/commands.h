// Each subcommand's options, and its pipeline, which returns the exit code or throws Failure.
#pragma once

#include <string>
#include <vector>

#include "cmd/workspace.h"
#include "lib/backtest/backtest.h"
#include "lib/record/part.h"

namespace testsift {

inline constexpr int exit_done = 0;
inline constexpr int exit_tests_failed = 1;
inline constexpr int exit_missed = 1;
inline constexpr int exit_could_not_run = 3;
inline constexpr int exit_run_everything = 10;

struct BuildOptions {
  std::vector<std::string> sources;
  std::string commit = "HEAD";
  std::string suite;
  std::string root;
};

// Which change is meant.
struct ChangeOptions {
  std::string since;
  std::string head;
};

struct ShardOptions {
  Shard shard;
  std::string key;  // Of the basis that the other jobs divide by. Empty to trust that they agree.
  std::string durations;  // A run history to take them from. Empty for the map's.
};

struct MatrixOptions {
  double seconds = 0;  // For each job. 0 for no matrix.
  uint32_t most_jobs = 16;
  bool shadow = false;
};

struct SelectOptions {
  ChangeOptions change;
  std::string format = "plain";
  std::string suite;
  bool strict = false;
  ShardOptions sharding;
  MatrixOptions matrix;
  std::vector<std::string> files;
};

struct ExplainOptions {
  ChangeOptions change;
  std::string file;
  std::string test;
  std::string format = "human";
};

struct StatsOptions {
  std::string format = "human";
};

struct ReportOptions {
  ChangeOptions change;
  std::string output;
};

struct InitOptions {};

struct RecordOptions {
  std::string suite;
  bool update = false;
  Part part;
  size_t jobs = 0;
};

struct RunOptions {
  std::string since;
  std::string suite;
  size_t jobs = 0;
  bool shadow = false;
  std::vector<std::string> files;
  std::vector<std::string> forwarded;
  ShardOptions sharding;
  std::string order = "safe";
  bool fail_fast = false;
  std::string budget;
};

struct RankOptions {
  ChangeOptions change;
  std::string format;  // Empty for plain, or with a budget for human.
  std::string suite;
  std::string budget;
  std::vector<std::string> files;
};

struct TrainOptions {
  std::string backtest;  // A state folder. Empty for the usual one, if it is there.
  std::string format = "human";
};

struct BacktestOptions {
  backtest::Request request;
  std::string state;
  std::string format = "human";
};

int build_command(const Workspace& workspace, const BuildOptions& options);
int select_command(const Workspace& workspace, const SelectOptions& options);
int explain_command(const Workspace& workspace, const ExplainOptions& options);
int stats_command(const Workspace& workspace, const StatsOptions& options);
int backtest_command(const Workspace& workspace, const BacktestOptions& options);
int report_command(const Workspace& workspace, const ReportOptions& options);
int init_command(const Workspace& workspace, const InitOptions& options);
int record_command(const Workspace& workspace, const RecordOptions& options);
int run_command(const Workspace& workspace, const RunOptions& options);
int rank_command(const Workspace& workspace, const RankOptions& options);
int train_command(const Workspace& workspace, const TrainOptions& options);

}  // namespace testsift
