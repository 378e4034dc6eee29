#include "lib/merge/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/merge/file_pass.h"
#include "lib/merge/standing.h"
#include "lib/source/facts.h"

namespace testsift {
namespace {

constexpr std::string_view sysmon_cure =
    "collect it again with `COVERAGE_CORE=ctrace pytest --cov --cov-context=test`";

class Merge {
 public:
  Merge(const MergeRequest& request, ColumnSink& sink)
      : request_(request), snapshot_(request.snapshot), source_(request.source), sink_(sink) {}

  MergeSummary run() {
    for (const Evidence& evidence : request_.evidence) add_batch(evidence);
    table_ = make_test_table(header_.batches, logs_, snapshot_, source_, request_.rules);
    require_tests_in_scopes();
    assign_suites();
    findings_ = merge_files(
        {snapshot_, source_, request_.rules, request_.evidence, logs_, table_, suites_by_test_,
         has_unusual_test_names(table_, snapshot_, source_), request_.listener},
        sink_);
    check_line_counts();
    check_checksums();
    judge_completeness();

    // The evidence is now accepted.
    write_nodes();
    write_tests();
    write_listings();
    write_own_inputs();
    write_header();
    return std::move(summary_);
  }

 private:
  [[nodiscard]] const std::string& path(NodeId file) const { return snapshot_.files[file].path; }

  void add_batch(const Evidence& evidence) {
    // A suite's coverage is as likely to start at the suite's root as `--root` would make it.
    fs::path root = request_.root;
    for (const uint32_t suite : suites_named(request_.rules, evidence.suite)) {
      const std::optional<std::string>& own = request_.rules.suites[suite].root;
      if (root.empty() && own) root = snapshot_.root / *own;
    }
    ResolvedEvidence resolved = resolve_evidence(evidence, header_.batches.size(), snapshot_, root);
    std::ranges::move(resolved.logs, std::back_inserter(logs_));
    append(dotted_test_files_, resolved.dotted_test_files);
    stale_files_.insert(resolved.stale_files.begin(), resolved.stale_files.end());

    const bool has_scope = evidence.origin == Origin::imports_only;
    header_.batches.push_back({evidence.suite, evidence.runner, evidence.origin,
                               evidence.traced_opens, evidence.isolated, evidence.lossy,
                               has_scope ? snapshot_.locate(evidence.folder).value_or("") : "",
                               evidence.shard});
    if (evidence.origin == Origin::imported && !resolved.outside_paths.empty()) {
      summary_.notes.push_back(fmt::format("{}: {} of {} fell outside the repository, such as {}",
                                           evidence.label, resolved.outside_paths.size(),
                                           counted(resolved.path_count, "path"),
                                           resolved.outside_paths[0]));
    }
    if (!resolved.stale_files.empty()) {
      summary_.notes.push_back(
          fmt::format("{}: {} changed after the tests ran, such as {}, and will count as changed",
                      evidence.label, counted(resolved.stale_files.size(), "file"),
                      path(resolved.stale_files[0])));
    }
  }

  void require_tests_in_scopes() const {
    for (size_t batch = 0; batch < header_.batches.size(); ++batch) {
      if (header_.batches[batch].origin != Origin::imports_only ||
          !table_.batch_tests[batch].empty()) {
        continue;
      }
      throw Failure(
          fmt::format("{} has no Go package and no test file", request_.evidence[batch].label),
          "name a folder with tests, or list their files under a suite's \"tests\"");
    }
  }

  void assign_suites() {
    if (request_.rules.suites.empty()) return;
    const TestRecord* previous = nullptr;
    for (const TestRecord& test : table_.tests) {
      const bool is_alike = previous != nullptr && previous->suite == test.suite &&
                            container_of(previous->id) == container_of(test.id);
      suites_by_test_.push_back(is_alike ? suites_by_test_.back()
                                         : suites_of(request_.rules, test));
      previous = &test;
    }
  }

  [[nodiscard]] bool is_checked(NodeId file) const {
    return snapshot_.files[file].version.is_file() && !stale_files_.contains(file) &&
           !is_exempt_from_line_checks(request_.rules, path(file));
  }

  void check_line_counts() {
    std::vector<NodeId> files;
    for (NodeId file = 0; file < snapshot_.files.size(); ++file) {
      const auto is_imported = [&](uint32_t batch) {
        return header_.batches[batch].origin == Origin::imported;
      };
      if (findings_.last_line_run[file] != 0 && is_checked(file) &&
          std::ranges::all_of(findings_.nodes[file].measured_by, is_imported)) {
        files.push_back(file);
      }
    }
    source_.read(files);
    for (const NodeId file : files) {
      std::vector<std::string_view> labels;
      for (const uint32_t batch : findings_.nodes[file].measured_by) {
        labels.push_back(request_.evidence[batch].label);
      }
      check_line_count(labels, path(file), findings_.last_line_run[file], source_.line_count(file));
    }
  }

  void check_checksums() const {
    for (const ResolvedLog& log : logs_) {
      std::vector<NodeId> files;
      std::vector<std::span<const EvidenceLog::LineChecksum>> checksums;
      for (const auto& [key, list] : log.log->checksums) {
        if (!log.files[key] || !is_checked(*log.files[key])) continue;
        files.push_back(*log.files[key]);
        checksums.emplace_back(list);
      }
      const std::vector<std::optional<std::string>> texts = source_.contents(files);
      for (size_t i = 0; i < files.size(); ++i) {
        check_line_checksums(request_.evidence[log.batch].label, path(files[i]),
                             texts[i].value_or(""), checksums[i]);
      }
    }
  }

  void judge_completeness() {
    using Finding = FirstTestOnlyDetector::Finding;
    for (size_t batch = 0; batch < header_.batches.size(); ++batch) {
      const Evidence& evidence = request_.evidence[batch];
      if (!evidence.from_coverage_py || findings_.completeness[batch] == Finding::complete)
        continue;
      if (findings_.completeness[batch] == Finding::first_test_only) {
        throw Failure(fmt::format("{} credits each line to the first test that ran it, as "
                                  "coverage.py's sysmon core does, so tests would be missed",
                                  evidence.label),
                      std::string(sysmon_cure));
      }
      header_.batches[batch].lossy = true;
      summary_.notes.push_back(fmt::format(
          "{} may credit each line to its first test only, so edits will select all the tests that "
          "import the file; if coverage.py used its sysmon core, {}",
          evidence.label, sysmon_cure));
    }
  }

  void write_nodes() {
    const ImportGraph& graph = source_.graph();
    for (NodeId file = 0; file < snapshot_.files.size(); ++file) {
      sink_.append(Column::paths, path(file));
      sink_.append(Column::nodes, encoded(findings_.nodes[file]));
      sink_.append(Column::versions, encoded(measured_version(file)));
      sink_.append(Column::outlines, source_.outline_cell(file));
      sink_.append(Column::parse_cache, source_.cache_cell(file));
      if (!findings_.nodes[file].measured_by.empty()) ++summary_.files;
    }
    for (size_t hub = 0; hub < graph.hub_names.size(); ++hub) {
      const NodeId node = snapshot_.files.size() + hub;
      sink_.append(Column::paths, graph.hub_names[hub]);
      sink_.append(Column::nodes, encoded(NodeRecord{.own_tests = table_.own_tests[node],
                                                     .mentioned_by = source_.mentioned_by(node)}));
    }
    for (NodeId node = 0; node < graph.links.size(); ++node) {
      sink_.append(Column::importers, encoded(source_.importers(node)));
    }
    for (const Wildcard& wildcard : findings_.wildcards)
      sink_.append(Column::wildcards, encoded(wildcard));
  }

  // Without an id, a version differs from every other.
  [[nodiscard]] FileVersion measured_version(NodeId file) const {
    const FileVersion& version = snapshot_.files[file].version;
    return stale_files_.contains(file) ? FileVersion{version.mode} : version;
  }

  // A recording measures child processes, or says of each test that it could not.
  [[nodiscard]] std::vector<NodeId> unmeasured_process_starters() const {
    std::array<bool, family_count> is_covered{};
    const auto cover = [&](uint32_t batch, Family family) {
      is_covered[static_cast<size_t>(family)] |= header_.batches[batch].origin != Origin::recorded;
    };
    for (const TestRecord& test : table_.tests) cover(test.batch, test.family);
    for (const NodeRecord& node : findings_.nodes) {
      for (const uint32_t batch : node.measured_by) cover(batch, node.family);
    }
    std::vector<NodeId> starters = findings_.process_starters;
    std::erase_if(starters, [&](NodeId file) {
      return !is_covered[static_cast<size_t>(source_.family(file))];
    });
    return starters;
  }

  void write_tests() {
    summary_.tests = table_.tests.size();
    for (TestId test = 0; test < table_.tests.size(); ++test) {
      sink_.append(Column::tests, encoded(table_.tests[test]));
      sink_.append(Column::sharers, encoded(findings_.sharers[test]));
    }
    for (const std::vector<TestId>& tests : table_.batch_tests) {
      sink_.append(Column::batch_tests, encoded(tests));
    }
    sink_.append(Column::standing,
                 encoded(find_standing({snapshot_, source_, table_, request_.rules,
                                        unmeasured_process_starters(),
                                        findings_.tests_with_children, dotted_test_files_})));
  }

  void write_listings() {
    std::map<std::string_view, ListedFolder> by_folder;
    for (size_t log = 0; log < logs_.size(); ++log) {
      for (const auto& [test, folder] : logs_[log].listings) {
        ListedFolder& listed = by_folder.try_emplace(folder, ListedFolder{folder}).first->second;
        if (test == EvidenceLog::outside_tests) {
          listed.outside_tests = true;
        } else {
          listed.tests.push_back(table_.ids_by_log[log][test]);
        }
      }
    }
    std::vector<ListedFolder> folders;
    folders.reserve(by_folder.size());
    for (auto& [folder, listed] : by_folder) folders.push_back(std::move(listed));
    sink_.append(Column::listed_folders, encoded(folders));
  }

  void write_own_inputs() {
    for (const Evidence& evidence : request_.evidence) {
      for (const fs::path& input : evidence.input_files) {
        if (std::optional<std::string> inside = snapshot_.locate(input))
          own_inputs_.insert(*inside);
      }
    }
    sink_.append(Column::own_inputs, encoded(own_inputs_));
  }

  // An uncommitted file that no test is tied to, such as a build log, may come and go.
  [[nodiscard]] bool is_bystander(NodeId file) const {
    const NodeRecord& node = findings_.nodes[file];
    return snapshot_.files[file].committed == FileVersion{} && node.measured_by.empty() &&
           node.own_tests.empty() && source_.importers(file).empty() &&
           !request_.rules.always_run.matches(path(file));
  }

  [[nodiscard]] std::vector<DirtyFile> dirty_files() const {
    std::vector<DirtyFile> dirty = snapshot_.deleted;
    for (NodeId id = 0; id < snapshot_.files.size(); ++id) {
      const Snapshot::File& file = snapshot_.files[id];
      if (!file.committed && !stale_files_.contains(id)) continue;
      if (own_inputs_.contains(file.path) || is_bystander(id)) continue;
      dirty.push_back({file.path, file.committed.value_or(file.version)});
    }
    return dirty;
  }

  [[nodiscard]] std::vector<MappedSuite> mapped_suites() const {
    const std::vector<Suite>& suites = request_.rules.suites;
    std::map<uint32_t, MappedSuite> by_index;
    for (TestId test = 0; test < suites_by_test_.size(); ++test) {
      for (const uint32_t index : suites_by_test_[test]) {
        MappedSuite& suite = by_index[index];
        suite.name = suites[index].name;
        ++suite.test_count;
        suite.microseconds += table_.tests[test].result.microseconds.value_or(0);
      }
    }
    for (const auto& [user, owner] : findings_.suite_uses) {
      if (user != owner && by_index.contains(user))
        by_index[user].uses.push_back(suites[owner].name);
    }
    std::vector<MappedSuite> mapped;
    mapped.reserve(by_index.size());
    for (auto& [index, suite] : by_index) mapped.push_back(std::move(suite));
    return mapped;
  }

  void write_header() {
    header_.commit = snapshot_.commit;
    header_.built_at = std::time(nullptr);
    for (const Evidence& evidence : request_.evidence) {
      header_.built_at = std::min(header_.built_at, evidence.built_at.value_or(header_.built_at));
    }
    header_.facts_version = facts_version;
    header_.file_count = snapshot_.files.size();
    header_.node_count = source_.graph().links.size();
    header_.test_count = table_.tests.size();
    for (const TestRecord& test : table_.tests) {
      header_.microseconds += test.result.microseconds.value_or(0);
    }
    header_.suites = mapped_suites();
    header_.dirty_files = dirty_files();
    header_.unmeasured_sharers = findings_.unmeasured_sharers;
    header_.mentioned_globs = source_.graph().mentioned_globs;
    header_.inline_test_families = table_.inline_test_families;
    sink_.append(Column::header, encoded(header_));
  }

  const MergeRequest& request_;
  const Snapshot& snapshot_;
  SourceIndex& source_;
  ColumnSink& sink_;

  MapHeader header_;
  MergeSummary summary_;
  std::vector<ResolvedLog> logs_;
  std::vector<NodeId> dotted_test_files_;
  std::set<NodeId> stale_files_;
  std::set<std::string> own_inputs_;
  TestTable table_;
  std::vector<SuiteList> suites_by_test_;
  FileFindings findings_;
};

}  // namespace

MergeSummary merge(const MergeRequest& request, ColumnSink& sink) {
  return Merge(request, sink).run();
}

}  // namespace testsift
