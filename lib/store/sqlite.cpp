#include "lib/store/sqlite.h"

#include <fmt/format.h>

namespace testsift {
namespace {

std::string uri_of(const std::filesystem::path& path, Database::Access access) {
  std::string uri = "file:";
  for (const unsigned char byte : std::filesystem::absolute(path).string()) {
    uri += fmt::format("%{:02x}", byte);
  }
  if (access == Database::Access::read_sealed) uri += "?immutable=1";
  if (access == Database::Access::write_alone) uri += "?nolock=1";
  return uri;
}

}  // namespace

Statement::Statement(sqlite3* database, const char* sql) : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(database, sql, -1, &prepared, nullptr) != SQLITE_OK) {
    throw SqliteError(sqlite3_errmsg(database));
  }
  statement_.reset(prepared);
}

Statement& Statement::with(int64_t first) {
  sqlite3_reset(statement_.get());
  sqlite3_bind_int64(statement_.get(), 1, first);
  return *this;
}

Statement& Statement::with(int64_t first, std::string_view second) {
  with(first);
  sqlite3_bind_blob64(statement_.get(), 2, second.data(), second.size(), SQLITE_STATIC);
  return *this;
}

Statement& Statement::with(int64_t first, std::string_view second, std::string_view third) {
  with(first, second);
  sqlite3_bind_blob64(statement_.get(), 3, third.data(), third.size(), SQLITE_STATIC);
  return *this;
}

bool Statement::step() {
  const int result = sqlite3_step(statement_.get());
  if (result == SQLITE_ROW || result == SQLITE_DONE) return result == SQLITE_ROW;
  throw SqliteError(sqlite3_errmsg(sqlite3_db_handle(statement_.get())));
}

Database::Database(const std::filesystem::path& path, Access access)
    : database_(nullptr, sqlite3_close_v2) {
  // Counting memory takes a lock that would make parallel readers queue.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const bool writes = access == Access::write || access == Access::write_alone;
  const int mode = writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(uri_of(path, access).c_str(), &opened,
                                     mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  if (result != SQLITE_OK) throw SqliteError(sqlite3_errstr(result));
  for (const int feature : {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                            SQLITE_DBCONFIG_TRUSTED_SCHEMA}) {
    sqlite3_db_config(opened, feature, 0, nullptr);
  }
  sqlite3_drop_modules(opened, nullptr);
}

void Database::execute(const char* sql) {
  if (sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw SqliteError(sqlite3_errmsg(database_.get()));
  }
}

int64_t Database::integer(const char* sql) const {
  Statement query = prepare(sql);
  return query.step() ? query.integer(0) : 0;
}

}  // namespace testsift
