// Starts pytest with the plug-in in plugin/, which does the measuring.

#include "lib/record/driver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/record/journal.h"
#include "lib/record/order_check.h"
#include "lib/runners/pytest/detect.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

constexpr int tests_failed = 1;
constexpr int no_tests = 5;

struct PluginFile {
  std::string_view name;
  std::string_view text;
};

// clang-format off
constexpr PluginFile plugin_files[] = {
    {"sitecustomize.py",
#include "lib/runners/pytest/plugin/sitecustomize.py.inc"
    },
    {"testsift_plugin/__init__.py",
#include "lib/runners/pytest/plugin/testsift_plugin/__init__.py.inc"
    },
    {"testsift_plugin/children.py",
#include "lib/runners/pytest/plugin/testsift_plugin/children.py.inc"
    },
    {"testsift_plugin/hooks.py",
#include "lib/runners/pytest/plugin/testsift_plugin/hooks.py.inc"
    },
    {"testsift_plugin/journal.py",
#include "lib/runners/pytest/plugin/testsift_plugin/journal.py.inc"
    },
    {"testsift_plugin/lines.py",
#include "lib/runners/pytest/plugin/testsift_plugin/lines.py.inc"
    },
    {"testsift_plugin/order.py",
#include "lib/runners/pytest/plugin/testsift_plugin/order.py.inc"
    },
    {"testsift_plugin/owners.py",
#include "lib/runners/pytest/plugin/testsift_plugin/owners.py.inc"
    },
    {"testsift_plugin/part.py",
#include "lib/runners/pytest/plugin/testsift_plugin/part.py.inc"
    },
    {"testsift_plugin/project.py",
#include "lib/runners/pytest/plugin/testsift_plugin/project.py.inc"
    },
    {"testsift_plugin/ranked.py",
#include "lib/runners/pytest/plugin/testsift_plugin/ranked.py.inc"
    },
    {"testsift_plugin/reads.py",
#include "lib/runners/pytest/plugin/testsift_plugin/reads.py.inc"
    },
    {"testsift_plugin/recording.py",
#include "lib/runners/pytest/plugin/testsift_plugin/recording.py.inc"
    },
};
// clang-format on

enum class Pass : uint8_t { unmeasured, forwards, backwards };

// An activated environment comes first, and then the project's own.
std::string interpreter_for(const Job& job) {
  if (std::getenv("VIRTUAL_ENV") == nullptr) {
    for (const fs::path& folder : {job.folder(), job.checkout.root}) {
      for (const char* environment : {".venv", "venv"}) {
        const fs::path programs = folder / environment / "bin";
        if (fs::exists(programs / "pytest")) return programs / "python";
      }
    }
  }
  return is_installed("python") ? "python" : "python3";
}

// The folders and test files under the suite's root that it must leave to others.
std::vector<std::string> paths_of_others(const Job& job) {
  const Patterns& test_names = find_runner("pytest")->convention.names;
  std::vector<std::string> paths = job.inner_roots;
  if (job.suite.tests.empty()) return paths;
  for (const std::string& file : job.checkout.files) {
    if (test_names.matches(file) && !job.suite.tests.matches(file)) paths.push_back(file);
  }
  return paths;
}

std::string search_path_with(const fs::path& folder) {
  const char* inherited = std::getenv("PYTHONPATH");
  const bool has_more = inherited != nullptr && *inherited != '\0';
  return has_more ? fmt::format("{}:{}", folder.string(), inherited) : folder.string();
}

Command pytest_command(const Job& job, const Part& part, Pass pass, const fs::path& journals) {
  for (const auto& [name, text] : plugin_files) {
    std::ignore = job.put(fmt::format("plugin/{}", name), text);
  }
  const nlohmann::json settings = {
      {"root", job.checkout.root},
      {"folder", job.folder()},
      {"journals", journals},
      {"order", job.make_folder("order")},
      {"records", pass != Pass::unmeasured},
      {"backwards", pass == Pass::backwards},
      {"only", part.only ? nlohmann::json(*part.only) : nlohmann::json()},
      {"is_whole", part.is_whole()},
      {"except", part.except},
      {"ranked", part.order},
      {"shard", part.shard.index},
      {"shard_count", part.shard.count},
      {"exclude", job.suite.exclude.list()},
      {"not_ours", paths_of_others(job)},
  };
  const std::string text = settings.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  Command command{
      .arguments = job.runner({interpreter_for(job), "-m", "pytest"}, "apt install python3") +
                   Arguments{"-p", "testsift_plugin.hooks"},
      .environment = {{"PYTHONPATH", search_path_with(job.scratch / "plugin")},
                      {"TESTSIFT_PYTEST", job.put("settings.json", text)},
                      {"TESTSIFT_PARENT", ""}}};
  // Otherwise the order of sets would make two passes differ for no reason, and an id such as
  // `test[case0]` could name another case than it does in the map or in another shard.
  if ((pass != Pass::unmeasured || !part.is_whole()) && std::getenv("PYTHONHASHSEED") == nullptr) {
    command.environment["PYTHONHASHSEED"] = "0";
  }
  if (pass == Pass::unmeasured) return command;

  // An empty cache also keeps --last-failed and --stepwise from leaving tests out.
  command.arguments =
      command.arguments + Arguments{"-o", "cache_dir=" + journals.string() + "/cache"};
  command.environment["PYTHONDONTWRITEBYTECODE"] = "1";
  return command;
}

// The plug-in writes a journal as soon as tests are collected, even if there are none.
void require_a_session(const Job& job, int status, const fs::path& journals) {
  if (!fs::is_empty(journals)) return;
  const std::string python = interpreter_for(job);
  if (job.suite.command.empty() && job.query({{python, "-c", "import pytest"}}).status != 0) {
    throw Failure(fmt::format("pytest is not installed for {}", python),
                  fmt::format("install it: {} -m pip install pytest", python));
  }
  if (status == 0) {
    throw Failure("the command did not start pytest with the arguments that it was given",
                  "make it pass on its arguments, PYTHONPATH and TESTSIFT_PYTEST");
  }
}

// What a compiled extension reads, and which sources went into it, no audit hook can tell.
bool loads_native_code(const EvidenceLog& log) {
  for (uint32_t path = 0; path < log.paths().size(); ++path) {
    if (extension_of(log.paths()[path]) == ".so") return true;
  }
  return false;
}

EvidenceLog record_forwards(const Job& job, const Part& part) {
  const fs::path journals = job.make_folder("forwards");
  const int status = job.launch(pytest_command(job, part, Pass::forwards, journals));
  require_a_session(job, status, journals);
  EvidenceLog log = read_journals(journals);
  const bool finished =
      status == 0 || status == no_tests || (status == tests_failed && !log.results.empty());
  if (!finished) {
    throw Failure(fmt::format("pytest stopped early, with exit code {}", status),
                  "fix the error that it printed, and record again");
  }
  for (auto& [test, result] : log.results) {
    if (result.outcome == Outcome::unknown) result.outcome = Outcome::cut_short;
  }
  return log;
}

Evidence record(const Job& job, const Part& part) {
  EvidenceLog log = record_forwards(job, part);
  if (log.results.size() > 1) {
    job.show("Running the tests backwards, to find the work that they share.\n");
    // If this pass fails or dies, more work differs and so more counts as shared.
    const fs::path journals = job.make_folder("backwards");
    std::ignore = job.query(pytest_command(job, part, Pass::backwards, journals));
    add_order_check(log, read_journals(journals));
  }
  credit_outside_reads(log);

  Evidence evidence{.traced_opens = !loads_native_code(log)};
  evidence.logs.push_back(std::move(log));
  return evidence;
}

RunReport run(const Job& job, const Part& part, const Arguments& forwarded) {
  const fs::path journals = job.make_folder("journals");
  Command command = pytest_command(job, part, Pass::unmeasured, journals);
  command.arguments = command.arguments + part.to_fail_fast("--exitfirst") + forwarded;
  const int status = job.launch(std::move(command));
  require_a_session(job, status, journals);
  const bool may_be_empty = !part.is_whole() || !job.suite.exclude.empty();
  return {.status = status == no_tests && may_be_empty ? 0 : status,
          .results = results_of(read_journals(journals))};
}

}  // namespace

extern const Driver pytest_driver = {.runner = "pytest",
                                     .detect = detect_pytest,
                                     .record = record,
                                     .run = run,
                                     .function_of = without_parameters,
                                     .unit_of = as_it_is,
                                     .moves = Moves::dependent_tests};

}  // namespace testsift
