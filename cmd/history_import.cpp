#include <fmt/format.h>

#include <algorithm>

#include "cmd/history_commands.h"
#include "cmd/run_summary.h"
#include "cmd/terminal.h"
#include "lib/base/hash.h"
#include "lib/base/text.h"
#include "lib/changes/select_tests.h"
#include "lib/git/snapshot.h"
#include "lib/history/past.h"
#include "lib/history/store.h"
#include "lib/model/soundness.h"
#include "lib/runners/drivers.h"
#include "lib/store/map_reader.h"
#include "lib/suites/discover.h"
#include "lib/suites/history_entry.h"
#include "lib/suites/report_reader.h"
#include "lib/suites/tested_tree.h"

namespace testsift {
namespace {

// The suites that `run` would start. Someone who only selects may have none.
std::vector<Suite> known_suites(const Rules& rules, const Checkout& checkout) {
  return rules.suites.empty() ? find_suites(checkout) : rules.suites;
}

// Where the config lists no suite, a report may also come from one that we cannot find.
std::vector<Suite> possible_writers(std::vector<Suite> suites, const Rules& rules,
                                    const std::string& name) {
  if (!name.empty() && !rules.suites.empty()) return {rules.suites[require_suite(rules, name)]};
  std::erase_if(suites, [&](const Suite& suite) { return !name.empty() && suite.name != name; });
  if (!rules.suites.empty()) return suites;
  for (const JunitDialect& dialect : junit_dialects()) {
    suites.push_back({.name = name, .runner = std::string(dialect.runner)});
  }
  return suites;
}

ReportReader reader_for(const Workspace& workspace, const Checkout& checkout,
                        const std::vector<Suite>& writers) {
  try {
    const ImpactMap map = open_map(workspace.map_to_read());
    return {checkout, writers, &map};
  } catch (...) {
    caught_map_fault();
    return {checkout, writers, nullptr};
  }
}

// What `select` says of the tested change. Only a measurement cannot do without it.
std::optional<Verdict> verdict_for(const Workspace& workspace, const Checkout& checkout,
                                   const HistoryImportOptions& options, const TestedTree& tree,
                                   const PastFailures& past) {
  Rules rules = workspace.rules();
  for (const std::string& file : checkout.files) {
    if (is_junit_report(checkout.root / file)) rules.litter.add(literal_pattern(file));
  }
  const bool is_head = tree.commit() == require_commit(workspace.repository(), "HEAD");
  try {
    return select_tests(workspace.repository(), rules,
                        {.map_path = workspace.map_to_read(),
                         .since = options.since,
                         .head = is_head ? "" : tree.commit(),
                         .past = past});
  } catch (const Failure&) {
    if (options.shadow || !options.since.empty()) throw;
    return std::nullopt;
  }
}

Part selected_part(const Verdict& verdict, const Suite& suite) {
  const auto known = std::ranges::find(verdict.suites, suite.name, &SuiteVerdict::name);
  if (known != verdict.suites.end() ? known->runs_whole : verdict.runs_everything) return {};
  Part part;
  part.only.emplace();
  for (const Pick& pick : verdict.picks) {
    part.only->emplace(
        verdict.ids_may_have_changed ? find_driver(suite.runner)->function_of(pick.id) : pick.id);
  }
  return part;
}

// A report with no timestamp can be the same, byte for byte, for two commits.
std::string key_of(std::string_view xml, const std::string& commit) {
  const uint64_t seed = contains(xml, "timestamp=") ? 0 : hash_bytes(commit);
  return fmt::format("{:016x}{:016x}", hash_bytes(xml, seed), hash_bytes(xml, ~seed));
}

void warn_of_unknown_cases(const SuiteReport& report, const fs::path& file) {
  if (report.unknown.empty()) return;
  print_note(
      fmt::format("warning: {}: no known test fits {}, such as \"{}\"; a failure among "
                  "them cannot be selected again",
                  file.string(), counted(report.unknown.size(), "case"), report.unknown.front()));
}

}  // namespace

int history_import_command(const Workspace& workspace, const HistoryImportOptions& options) {
  std::vector<fs::path> files = files_named(options.paths, is_junit_report, "JUnit report");
  std::ranges::stable_sort(files, {},
                           [](const fs::path& file) { return fs::last_write_time(file); });
  const Repository& repository = workspace.repository();
  const Checkout checkout = read_checkout(repository);
  const std::vector<Suite> suites = known_suites(workspace.rules(), checkout);
  ReportReader reader =
      reader_for(workspace, checkout, possible_writers(suites, workspace.rules(), options.suite));
  const TestedTree tree(repository, workspace.rules(), workspace.map_to_read(), options.commit);
  const PastFailures past = read_past_failures(workspace.history_path());
  const std::optional<Verdict> verdict = verdict_for(workspace, checkout, options, tree, past);

  const Run common{.kind = options.shadow ? RunKind::imported_shadow : RunKind::imported,
                   .commit = tree.commit(),
                   .content = tree.content(),
                   .variant = current_variant(),
                   .selection = verdict ? std::optional(selection_of(*verdict)) : std::nullopt};
  std::vector<NewRun> entries;
  for (const fs::path& file : files) {
    const std::string xml = read_file(file);
    const std::vector<JunitCase> cases = parse_junit(xml, file.native());
    if (cases.empty()) continue;
    SuiteReport report = reader.read(cases, repository.locate(file).value_or(file));
    warn_of_unknown_cases(report, file);
    NewRun& entry = entries.emplace_back(NewRun{common});
    entry.run.key = key_of(xml, tree.commit());
    add_suite(entry,
              {*report.suite,
               PastSuite::Extent::part,
               options.shadow ? selected_part(*verdict, *report.suite) : Part{},
               {.results = std::move(report.results)}},
              past);
    for (const Suite& other : suites) {
      if (other.name != report.suite->name) add_suite(entry, {other}, {});
    }
  }

  if (options.shadow) print_measurement(entries);
  const size_t count = entries.size();
  const size_t added = append_to_history(workspace.history_path(), std::move(entries));
  print_note(
      fmt::format("imported {}{}", counted(added, "report"),
                  added == count ? "" : fmt::format(", and knew {} already", count - added)));
  return exit_done;
}

}  // namespace testsift
