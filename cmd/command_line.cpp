#include "cmd/command_line.h"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include "cmd/commands.h"
#include "cmd/history_commands.h"
#include "cmd/parser_usage.h"
#include "cmd/terminal.h"
#include "formats/coverage/reader.h"
#include "formats/output/writer.h"
#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr const char* selection_exit_codes =
    "Exit codes: 0 a selection was made, 10 run everything, 3 could not run.";

// An unset shell variable must not turn `--head "$SHA"` into "no --head".
const CLI::Validator not_empty(
    [](const std::string& value) { return value.empty() ? "the value is empty" : ""; }, "");

// Offers the names in a table as an option's choices. The table's own lookup refuses others.
CLI::Validator names_in(const auto& table, const auto& name_of_row) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) names.push_back(std::invoke(name_of_row, row));
  return CLI::Validator(fmt::format("{{{}}}", fmt::join(names, ",")));
}

CLI::Option* add_value(CLI::App& app, const char* flag, const char* placeholder, std::string& value,
                       const std::string& help) {
  return app.add_option(flag, value, help)->type_name(placeholder)->check(not_empty);
}

void add_since(CLI::App& app, std::string& since) {
  add_value(app, "--since", "REF", since,
            "The base [the CI's target branch, the remote's default branch, main or master]");
}

void add_change_options(CLI::App& app, ChangeOptions& options) {
  add_since(app, options.since);
  add_value(app, "--head", "REV", options.head, "Judge this commit, and not the working tree");
}

CLI::Option* add_choice(CLI::App& app, const char* flag, const char* placeholder,
                        std::string& value, const std::vector<std::string>& choices,
                        const char* help) {
  return app.add_option(flag, value, help)->type_name(placeholder)->check(CLI::IsMember(choices));
}

void add_text_or_json(CLI::App& app, std::string& format) {
  add_choice(app, "--format", "FORMAT", format, {"human", "json"}, "How to print it [human]");
}

void add_changed_files(CLI::App& app, std::vector<std::string>& files) {
  app.add_option("FILE", files, "Take these files as the change, each changed throughout");
}

void declare(CLI::App& app, BuildOptions& options) {
  app.add_option("--from", options.sources, "A file or folder of coverage")
      ->type_name("KIND:PATH")
      ->check(names_in(coverage_readers(), &CoverageReader::kind))
      ->required();
  add_value(app, "--commit", "REV", options.commit, "The commit that the tests ran on [HEAD]");
  add_value(app, "--suite", "NAME", options.suite, "The suite that this coverage is of");
  add_value(app, "--root", "DIR", options.root, "The folder that the reports' paths start from");
}

CLI::Option* add_shard(CLI::App& app, ShardOptions& options) {
  add_value(app, "--durations", "PATH", options.durations,
            "Balance shards by this copy of a run history [the map's durations]");
  const auto take = [&](const std::string& text) {
    std::string_view rest = text;
    options.shard = parse_shard(take_until(rest, '@'));
    options.key = rest;
    if (text.ends_with('@')) throw CLI::ValidationError("--shard", "the key is empty");
  };
  return app
      .add_option_function<std::string>(
          "--shard", take,
          "Take part I of N, balanced by duration. KEY, from --matrix, checks that the jobs agree")
      ->type_name("I/N[@KEY]");
}

CLI::Option* add_matrix(CLI::App& app, MatrixOptions& options) {
  CLI::Option* matrix = app.add_option("--matrix", options.seconds,
                                       "Print a CI matrix of shards that each take about this long")
                            ->type_name("SECONDS")
                            ->check(CLI::Range(0.001, 1e6).description(""))
                            ->check(not_empty);
  // GitHub takes no more than 256.
  app.add_option("--max-jobs", options.most_jobs,
                 fmt::format("The most shards in the matrix [{}]", options.most_jobs))
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""))
      ->check(not_empty)
      ->needs(matrix);
  app.add_flag("--shadow", options.shadow, "Size the matrix for `run --shadow`")->needs(matrix);
  return matrix;
}

void declare(CLI::App& app, SelectOptions& options) {
  add_change_options(app, options.change);
  CLI::Option* format = add_value(app, "--format", "FORMAT", options.format,
                                  "How to print it, or the runner to print arguments for [plain]")
                            ->check(names_in(all_writers(), &Writer::name));
  CLI::Option* shard = add_shard(app, options.sharding);
  add_value(app, "--suite", "NAME", options.suite, "Select among this suite's tests only");
  CLI::Option* strict = app.add_flag("--strict", options.strict,
                                     "Exit 3 if a changed source file is tied to no test");
  add_matrix(app, options.matrix)->excludes(format, shard, strict);
  add_changed_files(app, options.files);
  app.footer(selection_exit_codes);
}

void declare(CLI::App& app, ExplainOptions& options) {
  CLI::Option* file = add_value(app, "FILE", "PATH", options.file, "The file to explain");
  add_value(app, "--test", "ID", options.test, "The test to explain")->excludes(file);
  add_change_options(app, options.change);
  add_text_or_json(app, options.format);
}

void declare(CLI::App& app, StatsOptions& options) {
  add_text_or_json(app, options.format);
}

void declare(CLI::App& app, ReportOptions& options) {
  add_value(app, "-o,--output", "PATH", options.output,
            "The page to write [.testsift/report.html]");
  add_change_options(app, options.change);
}

void add_jobs(CLI::App& app, size_t& jobs) {
  app.add_option("-j,--jobs", jobs, "How many suites run at once [the cores, and at least 2]")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
}

void declare(CLI::App&, InitOptions&) {}

void declare(CLI::App& app, RecordOptions& options) {
  CLI::Option* suite = add_value(app, "--suite", "NAME", options.suite, "Record this suite only");
  CLI::Option* shard = app.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { options.part.shard = parse_shard(text); },
      "Record one part, for `build --from map:DIR` to join");
  shard->type_name("I/N");
  app.add_flag("--update", options.update, "Rerun only what changed since the map was recorded")
      ->excludes(suite, shard);
  add_jobs(app, options.jobs);
  app.footer("Exit codes: 0 the map was written, even if tests failed; 3 could not run.");
}

CLI::Option* add_budget(CLI::App& app, std::string& budget) {
  return add_value(app, "--budget", "TIME|SHARE", budget,
                   "Defer the selected tests that do not fit in a time (30s) or a share (33%)");
}

void declare(CLI::App& app, RankOptions& options) {
  add_change_options(app, options.change);
  add_choice(app, "--format", "FORMAT", options.format, {"plain", "human", "json"},
             "How to print it [plain, or with a budget human]");
  add_value(app, "--suite", "NAME", options.suite, "Rank this suite's tests only");
  add_budget(app, options.budget);
  add_changed_files(app, options.files);
  app.footer(selection_exit_codes);
}

void declare(CLI::App& app, TrainOptions& options) {
  add_value(app, "--backtest", "DIR", options.backtest,
            "Learn from the backtest with this state folder [.testsift/backtest]");
  add_text_or_json(app, options.format);
}

void declare(CLI::App& app, RunOptions& options) {
  add_since(app, options.since);
  add_value(app, "--suite", "NAME", options.suite, "Run this suite only");
  CLI::Option* shadow = app.add_flag("--shadow", options.shadow,
                                     "Run every test, and measure the selection against that");
  CLI::Option* shard = add_shard(app, options.sharding);
  app.add_flag("-x,--fail-fast", options.fail_fast, "Stop at the first failure")->excludes(shadow);
  add_choice(
      app, "--order", "ORDER", options.order, {"safe", "ranked", "runner"},
      "Likeliest to fail first: where that is safe, always (ranked) or never (runner) [safe]")
      ->excludes(shadow);
  add_budget(app, options.budget)->excludes(shadow, shard);
  add_jobs(app, options.jobs);
  add_changed_files(app, options.files);
  app.footer(
      "Arguments after -- go to the runners.\n"
      "Exit codes: 0 passed, 1 a test failed, 3 could not run.");
}

void declare(CLI::App& app, BacktestOptions& options) {
  backtest::Request& request = options.request;
  const auto add_count = [&](const char* flag, auto& count, const char* help) {
    app.add_option(flag, count, fmt::format("{} [{}]", help, count))
        ->type_name("N")
        ->check(CLI::Range(0, 1'000'000).description(""));
  };
  add_count("--commits", request.commits, "How many commits to replay");
  add_count("--faults", request.faults, "How many test-breaking faults to seed");
  add_count("--map-age", request.map_age, "How many commits the map is behind each change's base");
  add_count("--seed", request.seed, "Another number gives other faults");
  add_value(app, "--head", "REV", request.head, "The newest commit, where faults go [HEAD]");
  app.add_flag("--no-merges", request.no_merges,
               "Replay the commits of branches, not their merges");
  app.add_flag("--keep-maps", request.keeps_maps, "Reuse maps that another testsift recorded");
  app.add_option("--link", request.links, "An ignored file or folder that the tests need")
      ->type_name("PATH")
      ->allow_extra_args(false);
  add_value(app, "--state", "DIR", options.state, "Where results are kept [.testsift/backtest]");
  add_text_or_json(app, options.format);
  app.add_option("PATH", request.paths, "Take commits and faults that change these paths only");
  app.footer("Exit codes: 0 no failing test was skipped, 1 one was, 3 could not run.");
}

void declare(CLI::App& app, HistoryImportOptions& options) {
  app.add_option("PATH", options.paths, "JUnit XML reports, or folders of them")->required();
  add_value(app, "--suite", "NAME", options.suite, "The suite that wrote them [the one they fit]");
  add_value(app, "--commit", "REV", options.commit, "The commit that the tests ran on [HEAD]");
  add_since(app, options.since);
  app.add_flag("--shadow", options.shadow, "They are of a full run: measure the selection by them");
}

void declare(CLI::App& app, HistoryMergeOptions& options) {
  app.add_option("PATH", options.paths, "Other histories, or folders of them")->required();
}

void declare(CLI::App& app, HistoryRunsOptions& options) {
  app.add_option("--last", options.last, "How many runs to list [20]")
      ->type_name("N")
      ->check(CLI::Range(0, 1'000'000).description(""));
  add_text_or_json(app, options.format);
}

void declare(CLI::App& app, HistoryReportOptions& options) {
  add_text_or_json(app, options.format);
}

class CommandLine {
 public:
  CommandLine() : app_("Select and run the tests that a change can break", "testsift") {
    app_.set_help_flag("-h,--help", "Print this help");
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", "testsift " TESTSIFT_VERSION, "Print the version");
    add_choice(app_, "--generate", "WHAT", generated_, {"man", "bash", "zsh", "fish"},
               "Print the man page, or a shell's completions");
    add_global_options(app_);
    add("init", "Find the test suites, and list them in a new config", init_command);
    add("record", "Run the suites, and write the impact map", record_command);
    run_options_ = add("run", "Run the tests that the change can break", run_command);
    add("build", "Merge per-test coverage into the impact map", build_command);
    add("select", "Print the tests that the change can break", select_command);
    add("rank", "Print the selection, likeliest to fail first", rank_command);
    add("train", "Measure the order on past failures, and learn a better one", train_command);
    add("explain", "Show what is known of a file or a test, or the rules in force",
        explain_command);
    add("backtest", "Measure the selection on past commits and seeded faults", backtest_command);
    add("stats", "Summarise the map", stats_command);
    add_history_commands();
    add("report", "Write the map and the run history as one HTML page", report_command);
    // Last, since commands would inherit it.
    app_.footer(
        "Start with `testsift record` on the main branch, and then `testsift run` on another. "
        "When a skip cannot be shown to be safe, every test runs.\n"
        "Defaults are in [brackets]. Unless its own help says more, a command exits with 0, or "
        "with 3 if it could not run.");
  }

  int run(int count, const char* const* arguments) {
    try {
      parse({arguments, arguments + count});
    } catch (const CLI::CallForHelp&) {
      print_result(usage::help_text(usage_of(chosen_command())));
      return exit_done;
    } catch (const CLI::CallForVersion& version) {
      print_result(fmt::format("{}\n", version.what()));
      return exit_done;
    } catch (const CLI::ParseError& error) {
      throw Failure(error.what(), "see `testsift --help` and `testsift COMMAND --help`");
    }
    if (!generated_.empty()) {
      print_result(generate());
      return exit_done;
    }
    if (app_.get_subcommands().empty())
      throw Failure("no command was given", "see `testsift --help`");
    return pipelines_.at(&chosen_command())(Workspace(global_));
  }

 private:
  [[nodiscard]] const CLI::App& chosen_command() const {
    const CLI::App* command = &app_;
    while (!command->get_subcommands().empty()) command = command->get_subcommands()[0];
    return *command;
  }

  std::string generate() {
    for (const auto& [name, declare_options] : undeclared_) declare_options();
    const usage::Command program = usage_of(app_);
    if (generated_ == "bash") return usage::bash_completions(program);
    if (generated_ == "zsh") return usage::zsh_completions(program);
    if (generated_ == "fish") return usage::fish_completions(program);
    return usage::man_page(program, TESTSIFT_VERSION);
  }

  // To declare every command's options would take a third of the start-up.
  void declare_commands_in(std::span<const char* const> words) {
    for (const char* word : words) {
      while (const auto command = undeclared_.extract(word)) command.mapped()();
    }
  }

  // After `--` come files, except for `run`, which hands all that to the runners.
  void parse(std::span<const char* const> words) {
    declare_commands_in(words);
    const auto dashes = std::ranges::find(words, std::string_view("--"));
    app_.parse(static_cast<int>(dashes - words.begin()), words.data());
    if (dashes == words.end()) return;
    if (app_.got_subcommand("run")) return run_options_->forwarded.assign(dashes + 1, words.end());
    app_.parse(static_cast<int>(words.size()), words.data());
  }

  void add_history_commands() {
    CLI::App* history = app_.add_subcommand("history", "Feed, merge and read the run history");
    history->require_subcommand(1);
    add_global_options(*history);
    add("import", "Add the results in JUnit XML reports", history_import_command, history);
    add("merge", "Add the runs of other histories", history_merge_command, history);
    add("runs", "List the latest runs, and the tests that are failing", history_runs_command,
        history);
    add("accuracy", "Show what selections would have saved and missed", history_accuracy_command,
        history);
    add("flaky", "List the tests that pass and fail on the same content", history_flaky_command,
        history);
  }

  void add_global_options(CLI::App& app) {
    const auto add_common = [&](const char* flag, const char* placeholder, std::string& value,
                                const char* help) {
      add_value(app, flag, placeholder, value, help)->group(common_options);
    };
    app.get_help_ptr()->group(common_options);
    add_common("-C", "DIR", global_.folder, "Work as if started in this folder");
    add_common("--config", "PATH", global_.config, "The config [.testsift.json]");
    add_common("--map", "PATH", global_.map, "The impact map [.testsift/impact.db]");
    add_common("--history", "PATH", global_.history,
               "The run history [history.db, beside the map]");
  }

  template <typename Options>
  std::shared_ptr<Options> add(const char* name, const char* summary,
                               int (*pipeline)(const Workspace&, const Options&),
                               CLI::App* parent = nullptr) {
    CLI::App* command = (parent != nullptr ? *parent : app_).add_subcommand(name, summary);
    auto options = std::make_shared<Options>();
    undeclared_.emplace(name, [this, command, options] {
      declare(*command, *options);
      add_global_options(*command);
    });
    pipelines_[command] = [=](const Workspace& workspace) { return pipeline(workspace, *options); };
    return options;
  }

  CLI::App app_;
  GlobalOptions global_;
  std::string generated_;
  std::multimap<std::string_view, std::function<void()>> undeclared_;
  std::shared_ptr<RunOptions> run_options_;
  std::map<const CLI::App*, std::function<int(const Workspace&)>> pipelines_;
};

}  // namespace

int run_command_line(int count, const char* const* arguments) {
  return CommandLine().run(count, arguments);
}

}  // namespace testsift
