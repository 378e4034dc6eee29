// Teamscale's testwise coverage. Version 1 spells out each test's files under `paths`, and version
// 2 refers, under `coverage`, to places in one list of `files`.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <map>
#include <span>
#include <stdexcept>

#include "formats/coverage/json_report.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/memo.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/family.h"

namespace testsift {
namespace {

constexpr JsonFormat testwise = {"testwise coverage",
                                 "pass a complete report in Teamscale's Testwise Coverage format"};

// Calls `visit(is, value)` for each member that is not null, where `is(name)` tests its key.
void for_each_member(json::object object, const auto& visit) {
  for (json::field field : object) {
    const json::raw_json_string key = field.key();
    const auto is = [&](std::string_view name) { return key.unsafe_is_equal(name); };
    if (field.value().type() != json::json_type::null) visit(is, field.value());
  }
}

uint32_t take_number(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || number > highest_line) {
    throw std::invalid_argument(fmt::format("\"{}\" is no number from 0 to {}",
                                            printable(text.substr(0, 20)), highest_line));
  }
  text = {end, text.end()};
  while (text.starts_with(' ')) text.remove_prefix(1);
  return number;
}

bool take_sign(std::string_view& text, char sign) {
  const bool is_there = text.starts_with(sign);
  text.remove_prefix(is_there ? 1 : 0);
  return is_there;
}

// "13,20-21"
void add_lines(std::string_view text, LineSet& lines) {
  while (!text.empty()) {
    const uint32_t first = take_number(text);
    const uint32_t last = take_sign(text, '-') ? take_number(text) : first;
    if (first > last || !(text.empty() || take_sign(text, ','))) {
      throw std::invalid_argument(fmt::format("the lines from {} on are no range", first));
    }
    lines.add({first, last});
  }
}

// A test with no result was listed and not run.
Outcome outcome_named(std::string_view result) {
  if (result == "PASSED") return Outcome::passed;
  if (result == "FAILURE" || result == "ERROR") return Outcome::failed;
  return result == "SKIPPED" || result == "IGNORED" || result.empty() ? Outcome::skipped
                                                                      : Outcome::cut_short;
}

// JVM reports give package paths, which may be under any source folder of any module.
class PackagePaths {
 public:
  explicit PackagePaths(const Snapshot& snapshot) : root_(snapshot.root) {
    for (const Snapshot::File& file : snapshot.files) {
      if (is_jvm_source(file.path)) by_name_.emplace(name_of(file.path), file.path);
    }
  }

  // Other spellings are left to the merge.
  [[nodiscard]] std::vector<std::string> paths_for(const std::string& spelling) const {
    std::vector<std::string> paths;
    const auto [first, last] = by_name_.equal_range(name_of(spelling));
    for (auto file = first; file != last; ++file) {
      if (file->second.ends_with("/" + spelling)) paths.push_back(root_ / file->second);
    }
    return paths.empty() ? std::vector{spelling} : paths;
  }

 private:
  fs::path root_;
  std::multimap<std::string_view, std::string_view> by_name_;
};

class ReportReader {
 public:
  ReportReader(const Report& report, const PackagePaths& packages, EvidenceLog& log)
      : report_(report), packages_(packages), log_(log) {}

  // Returns whether the report claims to hold every test.
  bool read(json::object document) {
    bool is_partial = false;
    bool has_tests = false;
    for_each_member(document, [&](const auto& is, json::value value) {
      if (is("partial")) {
        is_partial = value.get_bool();
      } else if (is("files")) {
        for (json::object file : value) read_listed_file(file);
      } else if (is("tests")) {
        has_tests = true;
        for (json::object test : value) read_test(test);
      } else if (is("executionUnits")) {
        for ([[maybe_unused]] const json::value unit : value) {
          throw std::invalid_argument("its execution units are not supported");
        }
      }
    });
    if (!has_tests) throw std::invalid_argument("it has no `tests`");
    for (const Reference& reference : references_) {
      if (reference.file >= listed_files_.size()) {
        throw std::invalid_argument("a test covers a file that is not listed");
      }
      add(reference.test, {*listed_files_[reference.file], reference.lines});
    }
    return !is_partial;
  }

 private:
  using PathKeys = std::vector<EvidenceLog::PathKey>;

  // Members come in any order, so these wait until the test's name or the list of files is known.
  struct Covered {
    const PathKeys& paths;
    std::string_view lines;
  };
  struct Reference {
    EvidenceLog::TestKey test;
    uint32_t file;
    std::string_view lines;
  };

  void read_listed_file(json::object file) {
    std::string_view path;
    for_each_member(file, [&](const auto& is, json::value value) {
      if (is("path")) path = text_of(value);
    });
    if (path.empty()) throw std::invalid_argument("a file has no `path`");
    listed_files_.push_back(&keys_for(path));
  }

  void read_test(json::object test) {
    std::string_view id;
    std::string_view outcome;
    std::optional<double> seconds;
    const size_t first_reference = references_.size();
    covered_.clear();
    for_each_member(test, [&](const auto& is, json::value value) {
      if (is("uniformPath")) {
        id = text_of(value);
      } else if (is("result")) {
        outcome = text_of(value);
      } else if (is("duration")) {
        seconds = value.get_double().value();
      } else if (is("paths")) {
        for (json::object folder : value) read_folder(folder);
      } else if (is("coverage")) {
        read_references(value);
      }
    });
    if (id.empty()) throw std::invalid_argument("a test has no `uniformPath`");
    const EvidenceLog::TestKey key = log_.test(id);
    TestResult& result = log_.results[key];
    result.outcome = std::max(result.outcome, outcome_named(outcome));
    if (seconds) result.microseconds = to_microseconds(*seconds);
    for (const Covered& covered : covered_) add(key, covered);
    for (Reference& reference : std::span(references_).subspan(first_reference))
      reference.test = key;
  }

  void read_references(json::object coverage) {
    for (json::field field : coverage) {
      std::string_view number = field.unescaped_key();
      const uint32_t file = take_number(number);
      if (!number.empty()) throw std::invalid_argument("a key of `coverage` is no number");
      references_.push_back({0, file, text_of(field.value())});
    }
  }

  void read_folder(json::object folder) {
    std::string_view path;
    files_.clear();
    for_each_member(folder, [&](const auto& is, json::value value) {
      if (is("path")) {
        path = text_of(value);
      } else if (is("files")) {
        for (json::object file : value) read_file(file);
      }
    });
    for (const auto& [name, lines] : files_) {
      spelling_ = name.starts_with('/') ? "" : path;
      if (!spelling_.empty() && !spelling_.ends_with('/')) spelling_ += '/';
      covered_.push_back({keys_for(spelling_ += name), lines});
    }
  }

  void read_file(json::object file) {
    std::string_view name;
    std::string_view lines;
    for_each_member(file, [&](const auto& is, json::value value) {
      if (is("fileName")) {
        name = text_of(value);
      } else if (is("coveredLines")) {
        lines = text_of(value);
      }
    });
    if (name.empty()) throw std::invalid_argument("a file has no `fileName`");
    files_.emplace_back(name, lines);
  }

  const PathKeys& keys_for(std::string_view spelling) {
    return keys_.get(spelling, [&] {
      PathKeys keys;
      for (const std::string& path : packages_.paths_for(std::string(spelling))) {
        keys.push_back(report_.intern_path(log_, path));
      }
      return keys;
    });
  }

  void add(EvidenceLog::TestKey test, const Covered& covered) {
    lines_.clear();
    add_lines(covered.lines, lines_);
    for (const EvidenceLog::PathKey path : covered.paths) log_.add(test, path, Touch::ran, lines_);
  }

  const Report& report_;
  const PackagePaths& packages_;
  EvidenceLog& log_;
  Memo<PathKeys> keys_;
  std::vector<const PathKeys*> listed_files_;
  std::vector<Reference> references_;
  // These are members only to keep their memory.
  std::vector<Covered> covered_;
  std::vector<std::pair<std::string_view, std::string_view>> files_;
  std::string spelling_;
  LineSet lines_;
};

bool looks_like_maven(const Evidence& evidence, const Snapshot& snapshot) {
  for (const EvidenceLog& log : evidence.logs) {
    for (uint32_t path = 0; path < log.paths().size(); ++path) {
      if (!is_jvm_source(log.paths()[path])) return false;
    }
  }
  return std::ranges::any_of(
      snapshot.files, [](const Snapshot::File& file) { return name_of(file.path) == "pom.xml"; });
}

}  // namespace

std::vector<Evidence> read_testwise(const ReadRequest& request) {
  ReportSet set(request, {"testwise", "*.json file", is_json_report});
  const PackagePaths packages(request.snapshot);
  std::atomic<bool> is_complete = false;
  set.for_each([&](const Report& report, size_t worker) {
    read_json_report(report.path, testwise, [&](json::document& document) {
      if (ReportReader(report, packages, set.evidence.logs[worker]).read(document))
        is_complete = true;
    });
  });
  if (!is_complete) {
    throw Failure(
        fmt::format("{} is marked partial, and the tests that it lacks would never be selected",
                    set.evidence.label),
        R"(add the report of a full run; or set "partial" to false, if no test is missing)");
  }
  if (looks_like_maven(set.evidence, request.snapshot)) set.evidence.runner = "maven";
  return set.finish();
}

}  // namespace testsift
