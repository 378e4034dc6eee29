// Teamscale's testwise coverage. Version 1 spells out each test's files under `paths`, and version
// 2 refers, under `coverage`, to places in one list of `files`.
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <map>
#include <stdexcept>

#include "formats/coverage/report_text.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/family.h"

namespace testsift {
namespace {

namespace json = simdjson::dom;

// A field that is absent or null is empty. One of another type is an error.
template <typename T>
std::optional<T> field(json::object object, std::string_view key) {
  json::element value;
  if (object[key].get(value) != simdjson::SUCCESS || value.is_null()) return std::nullopt;
  return value.get<T>().value();
}

std::vector<json::object> objects_at(json::object object, std::string_view key) {
  std::vector<json::object> objects;
  if (const auto array = field<json::array>(object, key)) {
    for (const json::element element : *array) objects.push_back(element.get_object().value());
  }
  return objects;
}

uint32_t number_in(std::string_view text) {
  text = trim(text);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || number > highest_line) {
    throw std::invalid_argument(fmt::format("\"{}\" is no line or file number", printable(text)));
  }
  return number;
}

// "13,20-21"
LineSet lines_in(std::string_view text) {
  LineSet lines;
  for (const std::string_view range : split(text, ',')) {
    const size_t dash = range.find('-');
    const uint32_t first = number_in(range.substr(0, dash));
    const uint32_t last = number_in(range.substr(dash + 1));
    if (first > last) throw std::invalid_argument(fmt::format("the lines {} run backwards", range));
    lines.add({first, last});
  }
  return lines;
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

  void read(json::object document) {
    if (!field<json::array>(document, "tests")) throw std::invalid_argument("it has no `tests`");
    if (!objects_at(document, "executionUnits").empty()) {
      throw std::invalid_argument("its execution units are not supported");
    }
    for (const json::object file : objects_at(document, "files")) {
      files_.emplace_back(file["path"].get_string().value());
    }
    for (const json::object test : objects_at(document, "tests")) read_test(test);
  }

 private:
  void read_test(json::object test) {
    const std::string_view id = field<std::string_view>(test, "uniformPath").value_or("");
    if (id.empty()) throw std::invalid_argument("a test has no `uniformPath`");
    const EvidenceLog::TestKey key = log_.test(id);
    TestResult& result = log_.results[key];
    result.outcome = std::max(result.outcome,
                              outcome_named(field<std::string_view>(test, "result").value_or("")));
    if (const auto seconds = field<double>(test, "duration"))
      result.microseconds = to_microseconds(*seconds);

    for (const json::object folder : objects_at(test, "paths")) {
      const std::string_view path = field<std::string_view>(folder, "path").value_or("");
      for (const json::object file : objects_at(folder, "files")) {
        add(key, fs::path(path) / file["fileName"].get_string().value(),
            field<std::string_view>(file, "coveredLines").value_or(""));
      }
    }
    if (const auto coverage = field<json::object>(test, "coverage")) {
      for (const auto [index, lines] : *coverage) {
        if (number_in(index) >= files_.size())
          throw std::invalid_argument("a test covers a file that is not listed");
        add(key, files_[number_in(index)], lines.get_string().value());
      }
    }
  }

  void add(EvidenceLog::TestKey test, const std::string& spelling, std::string_view ranges) {
    const LineSet lines = lines_in(ranges);
    for (const std::string& path : packages_.paths_for(spelling)) {
      log_.add(test, report_.intern_path(log_, path), Touch::ran, lines);
    }
  }

  const Report& report_;
  const PackagePaths& packages_;
  EvidenceLog& log_;
  std::vector<std::string> files_;
};

// Returns whether the report claims to hold every test.
bool read_report(const Report& report, const PackagePaths& packages, EvidenceLog& log) {
  const ReportText input(report.path);
  const auto refuse = [&](const std::exception& error) {
    return Failure(
        fmt::format("{} is not testwise coverage: {}", report.path.string(), error.what()),
        "pass a complete report in Teamscale's Testwise Coverage format");
  };
  try {
    json::parser parser;
    const json::object document =
        parser.parse(input.text().data(), input.text().size(), false).get_object().value();
    ReportReader(report, packages, log).read(document);
    return !field<bool>(document, "partial").value_or(false);
  } catch (const simdjson::simdjson_error& error) {
    throw refuse(error);
  } catch (const std::invalid_argument& error) {
    throw refuse(error);
  }
}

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
  ReportSet set = find_reports(request, "*.json file", is_json_report);
  const PackagePaths packages(request.snapshot);
  Progress progress(request.listener, "reading " + set.evidence.label, set.total_size);
  std::atomic<bool> is_complete = false;
  parallel_for(set.reports.size(), [&](size_t index, size_t worker) {
    if (read_report(set.reports[index], packages, set.evidence.logs[worker])) is_complete = true;
    progress.advance(set.reports[index].size);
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
