#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace testsift {

class SqliteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Statement {
 public:
  Statement(sqlite3* database, const char* sql);

  // Starts the statement afresh with these parameters. Blobs must outlive the last `step`.
  Statement& with(int64_t first);
  Statement& with(int64_t first, std::string_view second);
  Statement& with(int64_t first, std::string_view second, std::string_view third);

  // False when there are no more rows.
  bool step();

  [[nodiscard]] int64_t integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
  }
  // Text or a blob, valid until the next `step`.
  [[nodiscard]] std::string_view bytes(int column) const {
    const void* start = sqlite3_column_blob(statement_.get(), column);
    return {static_cast<const char*>(start),
            static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

// A connection for one thread at a time. Everything here throws SqliteError. The file may be
// anyone's, so its views, triggers and virtual tables, which could run for ever, are turned off.
class Database {
 public:
  enum class Access : uint8_t {
    read,
    write,
    read_sealed,  // The file is only ever replaced whole, so no lock or journal beside it counts.
    write_alone,  // The caller holds a lock of its own.
  };

  Database(const std::filesystem::path& path, Access access);

  void execute(const char* sql);
  [[nodiscard]] Statement prepare(const char* sql) const { return {database_.get(), sql}; }

  // The first value of the first row, or 0.
  [[nodiscard]] int64_t integer(const char* sql) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace testsift
