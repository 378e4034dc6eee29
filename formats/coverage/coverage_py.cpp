// coverage.py's SQLite data files, in line or branch mode.
#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "formats/coverage/coverage_py_contexts.h"
#include "formats/coverage/reader.h"
#include "formats/coverage/recognise.h"
#include "formats/coverage/report_text.h"
#include "formats/coverage/reports.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/store/map_reader.h"
#include "lib/store/sqlite.h"

namespace testsift {
namespace {

constexpr int64_t known_schema = 7;
constexpr int64_t highest_row = int64_t{1} << 48;
constexpr int64_t fewest_rows_to_map = 10'000;
constexpr int64_t fewest_rows_to_share = 50'000;

struct DataFile {
  const Report* report = nullptr;
  bool has_arcs = false;
  int64_t last_row = 0;
  size_t scope = 0;               // Data files that measured the same folder share one.
  std::vector<int64_t> path_ids;  // Sorted, as are the contexts'.
  std::vector<std::string> paths;
  std::vector<int64_t> context_ids;
  std::vector<ContextMeaning> contexts;

  [[nodiscard]] const char* table() const { return has_arcs ? "arc" : "line_bits"; }
};

struct RowRange {
  const DataFile* file;
  int64_t first;
  int64_t last;
};

bool is_data_file(std::string_view name, const std::string& path) {
  if (name.ends_with("-journal")) return false;
  if (name.starts_with(".coverage.") || name.ends_with(".coverage")) return true;
  return contains(name, "cov") && starts_like_sqlite(start_of(path)) && !looks_like_map(path);
}

void with_database(const Report& report, const auto& read) {
  try {
    Database database(report.path, Database::Access::read);
    database.execute("BEGIN");
    read(database);
  } catch (const SqliteError& error) {
    throw Failure(
        fmt::format("{} is not a whole coverage.py data file: {}", report.path, error.what()),
        "pass the .coverage file that `pytest --cov --cov-context=test` writes, with "
        "coverage.py 5 or later");
  }
}

void read_names(const Database& database, DataFile& file) {
  if (const int64_t schema = database.integer("SELECT version FROM coverage_schema");
      schema != known_schema) {
    throw SqliteError(fmt::format("its schema is {}, not {}", schema, known_schema));
  }
  // SQLite reads what is missing from a last page as zeros.
  if (fs::file_size(file.report->path) % database.integer("PRAGMA page_size") != 0) {
    throw SqliteError("it ends in the middle of a page");
  }
  file.has_arcs = database.integer("SELECT value FROM meta WHERE key = 'has_arcs'") != 0;
  file.last_row = database.integer(fmt::format("SELECT max(rowid) FROM {}", file.table()).c_str());
  if (file.last_row < 0 || file.last_row > highest_row)
    throw SqliteError("a row's id is out of range");
  const auto read_table = [&](const char* query, std::vector<int64_t>& ids) {
    std::vector<std::string> names;
    for (Statement row = database.prepare(query); row.step();) {
      ids.push_back(row.integer(0));
      names.emplace_back(row.bytes(1));
    }
    return names;
  };
  file.paths = read_table("SELECT id, path FROM file ORDER BY id", file.path_ids);
  file.contexts = interpret_contexts(
      read_table("SELECT id, context FROM context ORDER BY id", file.context_ids));
}

size_t position_of(int64_t id, std::span<const int64_t> ids, const char* problem) {
  // Ids count from 1, unless rows were deleted.
  if (id > 0 && id <= std::ssize(ids) && ids[id - 1] == id) return id - 1;
  const auto found = std::ranges::lower_bound(ids, id);
  if (found == ids.end() || *found != id) throw SqliteError(problem);
  return found - ids.begin();
}

// One name may be a static context, such as "ci", that covers a whole run.
bool names_tests(const std::vector<DataFile>& files) {
  std::set<std::string_view> names;
  for (const DataFile& file : files) {
    for (const ContextMeaning& meaning : file.contexts) {
      if (meaning.test.empty()) continue;
      names.insert(meaning.test);
      if (names.size() > 1 || file.contexts.size() > 1 || contains(meaning.test, "::")) return true;
    }
  }
  return false;
}

void name_tests_by_file(std::vector<DataFile>& files, const std::string& label) {
  for (DataFile& file : files) {
    // `.coverage.HOST.PID` is one process of a run, not one test.
    if (file.report->test_name.empty() || name_of(file.report->path).starts_with(".coverage.")) {
      throw Failure(fmt::format("{} names no test, so it is aggregate coverage", label),
                    "collect it with `COVERAGE_CORE=ctrace pytest --cov --cov-context=test`");
    }
    for (ContextMeaning& context : file.contexts) context.test = file.report->test_name;
  }
}

void add_numbits(LineSet& lines, std::string_view numbits) {
  if (numbits.size() > highest_line / 8) throw SqliteError("a line number is out of range");
  for (size_t at = 0; at < numbits.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &numbits[at], std::min(sizeof word, numbits.size() - at));
    // An empty module is recorded as line 0.
    lines.add_word(at / sizeof word, le64toh(word) & ~static_cast<uint64_t>(at == 0));
  }
}

// Negative numbers mark entering and leaving a code object.
void add_arc_end(LineSet& lines, int64_t line) {
  if (line > highest_line) throw SqliteError("a line number is out of range");
  if (line > 0) lines.add(line);
}

// Gathers the neighbouring rows of one file and context into one touch.
class RowReader {
 public:
  RowReader(const DataFile& file, EvidenceLog& log)
      : file_(file), log_(log), tests_(file.contexts.size()) {
    for (const std::string& path : file.paths)
      paths_.push_back(file.report->intern_path(log, path));
  }

  void read(Statement rows) {
    while (rows.step()) {
      const std::pair key(rows.integer(0), rows.integer(1));
      if (key != current_) flush();
      current_ = key;
      if (file_.has_arcs) {
        add_arc_end(lines_, rows.integer(2));
        add_arc_end(lines_, rows.integer(3));
      } else {
        add_numbits(lines_, rows.bytes(2));
      }
    }
    flush();
  }

 private:
  void flush() {
    if (!current_) return;
    const size_t path = position_of(current_->first, file_.path_ids, "a row belongs to no file");
    const size_t context =
        position_of(current_->second, file_.context_ids, "a row belongs to no context");
    const ContextMeaning& meaning = file_.contexts[context];
    std::optional<EvidenceLog::TestKey>& test = tests_[context];
    if (!test) test = log_.test(meaning.test);
    log_.add(*test, paths_[path], lines_.empty() ? Touch::loaded : meaning.touch, lines_);
    lines_.clear();
  }

  const DataFile& file_;
  EvidenceLog& log_;
  std::vector<EvidenceLog::PathKey> paths_;  // By position, as are the tests.
  std::vector<std::optional<EvidenceLog::TestKey>> tests_;
  std::optional<std::pair<int64_t, int64_t>> current_;
  LineSet lines_;
};

// The paths may be spelt the Windows way.
std::string_view measured_folder(const DataFile& file) {
  std::string_view common = file.paths.front();
  for (const std::string& path : file.paths) {
    common = {common.begin(), std::ranges::mismatch(common, path).in1};
  }
  return common.substr(0, common.find_last_of("/\\") + 1);
}

// A run with `--cov=api` says nothing of its tests' use of `shop`, whatever another run measured.
// So each scope is evidence of its own. Returns how many there are.
size_t assign_scopes(std::vector<DataFile>& files) {
  Interner folders;
  for (DataFile& file : files) {
    const auto is_test = [](const ContextMeaning& context) { return !context.test.empty(); };
    if (file.paths.empty() || file.last_row == 0 || std::ranges::none_of(file.contexts, is_test))
      continue;
    file.scope = folders.intern(measured_folder(file));
  }
  return std::max<size_t>(folders.size(), 1);
}

std::vector<RowRange> share_rows(const std::vector<DataFile>& files) {
  std::vector<RowRange> ranges;
  for (const DataFile& file : files) {
    const int64_t step = std::max<int64_t>(
        fewest_rows_to_share, file.last_row / static_cast<int64_t>(worker_count()) + 1);
    for (int64_t first = 0; first <= file.last_row; first += step) {
      ranges.push_back({&file, first, first + step - 1});
    }
  }
  return ranges;
}

}  // namespace

std::vector<Evidence> read_coverage_py(const ReadRequest& request) {
  const ReportSet set(request, {"coverage", "coverage.py data file", is_data_file});
  const Evidence& found = set.evidence;
  std::vector<DataFile> files(set.reports.size());
  set.for_each([&](const Report& report, size_t) {
    DataFile& file = files[&report - set.reports.data()];
    file.report = &report;
    with_database(report, [&](const Database& data) { read_names(data, file); });
  });
  if (!names_tests(files)) name_tests_by_file(files, found.label);
  fs::file_time_type written_at = fs::file_time_type::max();
  for (const Report& report : set.reports)
    written_at = std::min(written_at, fs::last_write_time(report.path));

  std::vector<Evidence> scopes(assign_scopes(files));
  for (Evidence& scope : scopes) {
    scope = {.label = found.label,
             .folder = found.folder,
             .runner = "pytest",
             .from_coverage_py = true,
             .written_at = written_at};
    scope.logs.resize(worker_count());
  }
  scopes[0].input_files = found.input_files;

  const std::vector<RowRange> ranges = share_rows(files);
  Progress progress(request.listener, "reading " + found.label, ranges.size());
  parallel_for(ranges.size(), [&](size_t index, size_t worker) {
    const auto& [file, first, last] = ranges[index];
    const std::string query =
        fmt::format("SELECT file_id, context_id, {} FROM {} WHERE rowid BETWEEN {} AND {}",
                    file->has_arcs ? "fromno, tono" : "numbits", file->table(), first, last);
    RowReader reader(*file, scopes[file->scope].logs[worker]);
    with_database(*file->report,
                  [&, is_large = file->last_row > fewest_rows_to_map](Database& data) {
                    if (is_large) data.execute("PRAGMA mmap_size = 2000000000");
                    reader.read(data.prepare(query.c_str()));
                  });
    progress.advance(1);
  });
  return scopes;
}

}  // namespace testsift
