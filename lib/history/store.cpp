#include "lib/history/store.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <random>

#include "lib/base/bytes.h"
#include "lib/base/hash.h"
#include "lib/base/locked_file.h"
#include "lib/base/own_folder.h"
#include "lib/history/compression.h"
#include "lib/store/sqlite.h"

namespace testsift {
namespace {

constexpr int64_t application_id = 0x74736868;  // "tshh"
constexpr int64_t schema_version = 1;

struct Summary {
  uint64_t checksum = 0;
  std::vector<FailingTest> failing;

  static auto fields(auto& self) { return std::tie(self.checksum, self.failing); }
};

struct Contents {
  History history;
  std::vector<FailingTest> failing;
};

uint64_t checksum_of(std::span<const StoredRun> runs) {
  uint64_t sum = 0;
  for (const StoredRun& run : runs) {
    sum = hash_bytes(run.packed_results, hash_bytes(run.packed_run, sum));
  }
  return sum;
}

std::string random_key() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Summary read_summary(const Database& database, const fs::path& path) {
  if (database.integer("PRAGMA page_count") == 0) throw MalformedBytes("it is empty");
  if (database.integer("PRAGMA application_id") != application_id) {
    throw UnusableHistory(path, "it is not a run history", false);
  }
  if (const int64_t version = database.integer("PRAGMA user_version"); version != schema_version) {
    throw UnusableHistory(path, fmt::format("it is of the unknown schema {}", version), false);
  }
  Statement row = database.prepare("SELECT bytes FROM summary");
  if (!row.step()) throw MalformedBytes("its summary is missing");
  return decoded<Summary>(decompressed(row.bytes(0)));
}

std::vector<StoredRun> read_runs(const Database& database) {
  std::vector<StoredRun> runs;
  Statement rows = database.prepare("SELECT run, results FROM runs ORDER BY position");
  while (rows.step()) {
    runs.push_back(StoredRun::unpack(std::string(rows.bytes(0)), std::string(rows.bytes(1))));
  }
  return runs;
}

Contents read_contents(const fs::path& path, bool with_runs) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) return {};
  if (!fs::is_regular_file(status) || access(path.c_str(), R_OK) != 0) {
    throw UnusableHistory(path, "it is not a readable file", false);
  }
  try {
    const Database database(path, Database::Access::read_sealed);
    Summary summary = read_summary(database, path);
    Contents contents{.failing = std::move(summary.failing)};
    if (!with_runs) return contents;
    std::vector<StoredRun> runs = read_runs(database);
    if (checksum_of(runs) != summary.checksum) throw MalformedBytes("its checksum is wrong");
    contents.history.add(std::move(runs));
    return contents;
  } catch (const SqliteError& damage) {
    throw UnusableHistory(path, damage.what(), true);
  } catch (const MalformedBytes& damage) {
    throw UnusableHistory(path, damage.what(), true);
  }
}

void write_database(const fs::path& path, const Contents& contents) {
  Database database(path, Database::Access::write_alone);
  database.execute(
      fmt::format("PRAGMA journal_mode = OFF; BEGIN;"
                  "PRAGMA application_id = {}; PRAGMA user_version = {};"
                  "CREATE TABLE summary (position INTEGER PRIMARY KEY, bytes BLOB);"
                  "CREATE TABLE runs (position INTEGER PRIMARY KEY, run BLOB, results BLOB)",
                  application_id, schema_version)
          .c_str());
  const std::span<const StoredRun> runs = contents.history.runs();
  const std::string summary = compressed(encoded(Summary{checksum_of(runs), contents.failing}));
  database.prepare("INSERT INTO summary VALUES (?, ?)").with(0, summary).step();
  Statement insert = database.prepare("INSERT INTO runs VALUES (?, ?, ?)");
  for (size_t i = 0; i < runs.size(); ++i) {
    insert.with(i, runs[i].packed_run, runs[i].packed_results).step();
  }
  database.execute("COMMIT");
}

// The one writer of a history, from before it reads until it has written.
class Writer {
 public:
  explicit Writer(const fs::path& path) : path_(path), draft_(path, draft_suffix) {
    ignore_own_folder(path);
  }

  size_t add(Contents contents, std::vector<StoredRun> runs) {
    History& history = contents.history;
    const size_t known = history.runs().size();
    const uint64_t checksum = checksum_of(history.runs());
    const size_t added = history.add(std::move(runs));
    if (known > 0 && checksum_of(history.runs()) == checksum) return added;
    // Usually the old runs are all still there, ahead of the new ones, and need not be read again.
    const bool only_grew =
        history.runs().size() >= known && checksum_of(history.runs().first(known)) == checksum;
    contents.failing = only_grew ? failing_after(history.runs(), known, contents.failing)
                                 : failing_after(history.runs());
    replace(contents);
    return added;
  }

 private:
  void replace(const Contents& contents) {
    try {
      write_database(draft_.path(), contents);
    } catch (const SqliteError& error) {
      throw Failure(fmt::format("cannot write the history {}: {}", path_.string(), error.what()),
                    "check the folder's permissions and free space; the history is unchanged");
    }
    draft_.replace_neighbour();
  }

  fs::path path_;
  LockedFile draft_;
};

}  // namespace

UnusableHistory::UnusableHistory(const fs::path& path, std::string_view problem, bool is_damaged)
    : Failure(fmt::format("cannot read the history {}: {}",
                          path.lexically_proximate(fs::current_path()).string(), problem),
              is_damaged ? "restore it from a copy, or delete it"
                         : "use the testsift that wrote it, or pass --history another name"),
      is_damaged_(is_damaged) {}

History read_history(const fs::path& path) {
  return read_contents(path, /*with_runs=*/true).history;
}

std::vector<FailingTest> read_failing_tests(const fs::path& path) {
  return read_contents(path, /*with_runs=*/false).failing;
}

// A damaged one is, so that it is not passed over in silence. A map is not.
bool may_be_history(const fs::path& path) {
  if (path.extension() != ".db") return false;
  try {
    const int64_t owner =
        Database(path, Database::Access::read_sealed).integer("PRAGMA application_id");
    return owner == application_id || fs::is_empty(path);
  } catch (const SqliteError&) {
    return true;
  }
}

size_t add_to_history(const fs::path& path, std::vector<StoredRun> runs) {
  Writer writer(path);
  return writer.add(read_contents(path, /*with_runs=*/true), std::move(runs));
}

size_t append_to_history(const fs::path& path, std::vector<NewRun> entries) {
  Writer writer(path);
  Contents contents = read_contents(path, /*with_runs=*/true);
  const std::span<const StoredRun> known = contents.history.runs();
  uint64_t time =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  if (!known.empty()) time = std::max(time, known.back().time + 1);
  std::vector<StoredRun> runs;
  for (NewRun& entry : entries) {
    if (entry.run.key.empty()) entry.run.key = random_key();
    entry.run.time = time++;
    runs.push_back(StoredRun::pack(std::move(entry)));
  }
  return writer.add(std::move(contents), std::move(runs));
}

std::optional<fs::path> set_aside_if_damaged(const fs::path& path) {
  const Writer writer(path);
  try {
    read_history(path);
    return std::nullopt;
  } catch (const UnusableHistory& error) {
    if (!error.is_damaged()) throw;
    fs::path aside = fs::path(path) += ".damaged";
    fs::rename(path, aside);
    return aside;
  }
}

}  // namespace testsift
