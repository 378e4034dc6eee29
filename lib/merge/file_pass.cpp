#include "lib/merge/file_pass.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "lib/base/lists.h"
#include "lib/base/parallel.h"
#include "lib/merge/sharers.h"

namespace testsift {
namespace {

struct FileResult {
  std::string touches_cell;
  std::string lines_cell;
  std::string shared_lines_cell;
  std::vector<SharingRun> sharing_runs;
  std::vector<TestId> ran_computed_imports;
  std::vector<TestId> started_processes;
  SuiteList user_suites;
  bool is_unmeasured_sharer = false;
  bool may_import_anything = false;
  bool starts_processes = false;
};

// The tests that ran the functions around `lines`. Nothing if coverage cannot tell who ran them.
std::optional<std::vector<TestId>> tests_that_ran_around(std::span<const uint32_t> lines,
                                                         const MergedFile& file,
                                                         const Outline& outline) {
  LineSet bodies;
  for (const uint32_t line : lines) {
    const auto around = std::ranges::find_if(
        outline.functions, [&](const Function& function) { return function.body.holds(line); });
    if (around == outline.functions.end() || file.all_lines.empty() ||
        file.shared_lines.overlaps(around->body)) {
      return std::nullopt;
    }
    bodies.add(around->body);
  }
  return file.tests_that_ran(bodies);
}

class FilePass {
 public:
  explicit FilePass(const FilePassInput& input)
      : input_(input), mentions_(input.snapshot.files.size()) {
    for (const Evidence& evidence : input.evidence) detectors_.try_emplace(evidence.label);
    for (uint32_t log = 0; log < input.logs.size(); ++log) {
      const std::vector<std::optional<NodeId>>& files = input.logs[log].files;
      for (EvidenceLog::PathKey path = 0; path < files.size(); ++path) {
        if (files[path]) mentions_[*files[path]].push_back({log, path});
      }
    }
    findings_.nodes.resize(mentions_.size());
    findings_.last_line_run.resize(mentions_.size());
    findings_.sharers.resize(input.table.tests.size());
    has_imports_only_ =
        std::ranges::count(input.evidence, Origin::imports_only, &Evidence::origin) != 0;
  }

  FileFindings run(ColumnSink& sink) {
    Progress progress(input_.listener, "writing the map", mentions_.size());
    // Cells are written in order, so each waits for those before it.
    std::map<NodeId, FileResult> waiting;
    NodeId next = 0;
    std::mutex writing;
    parallel_for(mentions_.size(), [&](size_t file, size_t) {
      FileResult examined = examine(file);
      const std::scoped_lock guard(writing);
      waiting.emplace(file, std::move(examined));
      while (const auto ready = waiting.extract(next)) {
        const FileResult& result = ready.mapped();
        sink.append(Column::touches, result.touches_cell);
        sink.append(Column::lines, result.lines_cell);
        sink.append(Column::shared_lines, result.shared_lines_cell);
        collect(next++, result);
        progress.advance(1);
      }
    });
    for (const Evidence& evidence : input_.evidence) {
      findings_.completeness.push_back(detectors_.at(evidence.label).finding());
    }
    for (Wildcard& wildcard : findings_.wildcards) sort_distinct(wildcard.tests);
    sort_distinct(findings_.tests_with_children);
    return std::move(findings_);
  }

 private:
  FileResult examine(NodeId id) {
    MergedFile file = merge_file(mentions_[id], input_.logs, input_.table);
    const Outline outline = input_.source.outline(id);
    findings_.last_line_run[id] = file.all_lines.last();
    findings_.nodes[id] = {.family = input_.source.family(id),
                           .test_match = input_.table.test_matches[id],
                           .own_tests = input_.table.own_tests[id],
                           .touched_by_tests = file.touched_by_tests,
                           .touched_outside = file.touched_outside,
                           .measured_by = file.batches,
                           .mentioned_by = input_.source.mentioned_by(id),
                           .may_hold_unknown_tests = may_hold_unknown_tests(id)};
    for (const std::string& name : outline.handed_names) {
      findings_.nodes[id].handed_bits |= name_bits(name);
    }
    check(id, file, outline);
    share_if_loaded_unseen(file, outline);

    FileResult result{.touches_cell = file.touches_cell(),
                      .lines_cell = file.lines_cell(),
                      .shared_lines_cell = file.shared_lines_cell};
    find_process_starts(file, outline, result);
    result.sharing_runs = find_sharing_runs(id, input_.source.family(id), file, outline);
    result.is_unmeasured_sharer = has_unmeasured_sharing(file, outline);
    find_computed_imports(input_.source.graph().links[id], file, outline, result);
    if (!input_.suites_by_test.empty()) find_user_suites(file, result);
    return result;
  }

  // The runner's own settings may take it for a test file, as pytest's `python_files` can.
  [[nodiscard]] bool may_hold_unknown_tests(NodeId id) const {
    if (!input_.has_unusual_test_names || !input_.source.graph().links[id].defines_tests ||
        !input_.source.importers(id).empty()) {
      return false;
    }
    const std::string& path = input_.snapshot.files[id].path;
    const auto excludes = [&](const Suite& suite) { return suite.exclude.matches(path); };
    const auto knows = [&](const TestConvention& convention) {
      return convention.family == input_.source.family(id) && convention.never.matches(path);
    };
    return input_.table.test_matches[id] == TestMatch::no &&
           std::ranges::none_of(input_.rules.suites, excludes) &&
           std::ranges::none_of(input_.rules.conventions, knows);
  }

  // A module that shows no line outside its functions was loaded before coverage.py started, as by
  // a plug-in. Any of its functions may have run then.
  void share_if_loaded_unseen(MergedFile& file, const Outline& outline) const {
    const auto is_coverage_py = [&](uint32_t batch) {
      return input_.evidence[batch].from_coverage_py;
    };
    if (file.all_lines.empty() || !std::ranges::all_of(file.batches, is_coverage_py)) return;
    LineSet bodies;
    for (const Function& function : outline.functions) {
      if (function.body.first != 0) bodies.add(function.body);
    }
    if (std::ranges::all_of(file.all_lines.list(),
                            [&](uint32_t line) { return bodies.holds(line); })) {
      file.shared_lines.add(bodies);
    }
  }

  void check(NodeId id, const MergedFile& file, const Outline& outline) {
    const std::string& path = input_.snapshot.files[id].path;
    if (file.all_lines.empty()) return;
    for (const uint32_t batch : file.batches) {
      const Evidence& evidence = input_.evidence[batch];
      if (!evidence.from_coverage_py) continue;
      detectors_.at(evidence.label).examine(file, outline);
      if (input_.source.family(id) != Family::python || !input_.source.is_read(id)) continue;
      // Other tools do mark blank lines, and the merged lines do not say whose they are.
      if (file.batches.size() > 1 || is_exempt_from_line_checks(input_.rules, path)) continue;
      check_python_blank_lines(evidence.label, path, file.all_lines,
                               decoded<ParseCache>(input_.source.cache_cell(id)));
    }
  }

  void find_computed_imports(const Links& links, const MergedFile& file, const Outline& outline,
                             FileResult& result) const {
    const auto tests = tests_that_ran_around(links.computed_lines, file, outline);
    result.may_import_anything =
        !links.unresolved.empty() || !tests || (has_imports_only_ && !links.computed_lines.empty());
    if (tests) result.ran_computed_imports = *tests;
  }

  // Code under test that starts a process does so for the tests that call it.
  void find_process_starts(const MergedFile& file, const Outline& outline,
                           FileResult& result) const {
    const auto is_imported = [&](uint32_t batch) {
      return input_.evidence[batch].origin == Origin::imported;
    };
    result.starts_processes = outline.starts_processes;
    if (!outline.starts_processes || std::ranges::none_of(file.batches, is_imported)) return;
    const auto tests = tests_that_ran_around(outline.process_lines, file, outline);
    for (const MergedFile::Toucher& toucher : file.touchers) {
      const bool may_have = !tests || outline.process_lines.empty() ||
                            std::ranges::binary_search(*tests, toucher.test);
      if (may_have && (toucher.touches & Touches::used) != 0)
        result.started_processes.push_back(toucher.test);
    }
  }

  void find_user_suites(const MergedFile& file, FileResult& result) const {
    for (const MergedFile::Toucher& toucher : file.touchers) {
      append(result.user_suites, input_.suites_by_test[toucher.test]);
    }
    for (const uint32_t batch : file.batches) {
      if (file.touched_outside == 0) break;
      append(result.user_suites, suites_named(input_.rules, input_.evidence[batch].suite));
    }
    sort_distinct(result.user_suites);
  }

  void collect(NodeId file, const FileResult& result) {
    for (const SharingRun& run : result.sharing_runs) {
      for (const TestId test : run.tests) {
        ++findings_.sharers[test].count;
        put(findings_.sharers[test].items, run.sharer);
      }
    }
    if (result.is_unmeasured_sharer) findings_.unmeasured_sharers.push_back(file);
    if (!result.shared_lines_cell.empty()) findings_.varying_files.push_back(file);
    if (result.starts_processes) findings_.process_starters.push_back(file);
    append(findings_.tests_with_children, result.started_processes);

    Wildcard& wildcard = findings_.wildcards[static_cast<size_t>(input_.source.family(file))];
    if (result.may_import_anything) wildcard.importers.push_back(file);
    append(wildcard.tests, result.ran_computed_imports);

    if (result.user_suites.empty()) return;
    for (const uint32_t owner : owners_of(input_.rules, input_.snapshot.files[file].path)) {
      for (const uint32_t user : result.user_suites) findings_.suite_uses.emplace(user, owner);
    }
  }

  const FilePassInput& input_;
  std::vector<std::vector<FileMention>> mentions_;               // By file.
  std::map<std::string_view, FirstTestOnlyDetector> detectors_;  // One for each `--from`.
  bool has_imports_only_ = false;
  FileFindings findings_;
};

}  // namespace

bool is_exempt_from_line_checks(const Rules& rules, std::string_view path) {
  return rules.trust_coverage.matches(path) || rules.ignore.matches(path) ||
         rules.is_generated(path);
}

FileFindings merge_files(const FilePassInput& input, ColumnSink& sink) {
  return FilePass(input).run(sink);
}

}  // namespace testsift
