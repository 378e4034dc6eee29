#include "companion/vector_cache.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "lib/base/bytes.h"

namespace testsift::rank {
namespace {

Database open_cache(const std::filesystem::path& path) {
  std::ofstream(path, std::ios::app).close();  // A Database creates no file.
  Database database(path, Database::Access::write);
  database.execute(
      "PRAGMA busy_timeout = 5000; PRAGMA synchronous = OFF;"
      "CREATE TABLE IF NOT EXISTS vectors (key INTEGER UNIQUE, bytes BLOB)");
  return database;
}

Database open_or_replace(const std::filesystem::path& path) {
  // A journal from a CI cache could have SQLite delete any file that it names.
  if (std::filesystem::remove(path.native() + "-journal")) std::filesystem::remove(path);
  try {
    return open_cache(path);
  } catch (const SqliteError&) {
    std::filesystem::remove(path);
    return open_cache(path);
  }
}

}  // namespace

VectorCache::VectorCache(const std::filesystem::path& path) : database_(open_or_replace(path)) {}

Vector VectorCache::find(uint64_t key) const {
  auto row = database_.prepare("SELECT bytes FROM vectors WHERE key = ?");
  if (!row.with(static_cast<int64_t>(key)).step()) return {};
  auto vector = decoded<Vector>(row.bytes(0));
  const auto is_sound = [](float value) { return std::abs(value) <= 1; };
  return std::ranges::all_of(vector, is_sound) ? vector : Vector();
}

void VectorCache::add(const std::map<uint64_t, Vector>& vectors) {
  database_.execute("BEGIN IMMEDIATE");
  auto insert = database_.prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?)");
  for (const auto& [key, vector] : vectors) {
    insert.with(static_cast<int64_t>(key), encoded(vector)).step();
  }
  database_.execute(
      "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - 20000; COMMIT");
}

void VectorCache::clear() {
  database_.execute("DELETE FROM vectors");
}

}  // namespace testsift::rank
