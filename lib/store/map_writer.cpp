#include "lib/store/map_writer.h"

#include <endian.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <random>

#include "lib/base/bytes.h"
#include "lib/base/failure.h"
#include "lib/base/hash.h"
#include "lib/base/lists.h"
#include "lib/base/own_folder.h"
#include "lib/store/map_format.h"
#include "lib/store/sqlite.h"

namespace testsift {
namespace {

constexpr std::string_view turn_suffix = ".draft-turn";

void store_word(char* place, uint64_t word) {
  word = htole64(word);
  std::memcpy(place, &word, block_word_size);
}

Database create_database(const fs::path& path) {
  Database database(path, Database::Access::write_alone);
  // No journal and no sync: nobody reads a draft, and after a power cut the checksums tell.
  database.execute(fmt::format("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF;"
                               "PRAGMA synchronous = OFF; BEGIN;"
                               "PRAGMA application_id = {}; PRAGMA user_version = {};"
                               "CREATE TABLE blocks (key INTEGER PRIMARY KEY, bytes BLOB NOT NULL)",
                               map_application_id, map_schema_version)
                       .c_str());
  return database;
}

class Draft : public ColumnSink {
 public:
  Draft(const fs::path& path, uint64_t stamp)
      : stamp_(stamp),
        database_(create_database(path)),
        insert_(database_.prepare("INSERT INTO blocks VALUES (?, ?)")) {}

  void append(Column column, std::string_view cell) override {
    OpenBlock& block = open_blocks_.at(static_cast<size_t>(column));
    if (block.lengths.size() + block.cells.size() + cell.size() > usual_block_size) flush(column);
    put_varint(block.lengths, cell.size());
    block.cells += cell;
    ++block.count;
  }

  void finish() {
    for (size_t column = 0; column < open_blocks_.size(); ++column)
      flush(static_cast<Column>(column));
    database_.execute("COMMIT");
  }

 private:
  struct OpenBlock {
    uint32_t first = 0;
    uint32_t count = 0;
    std::string lengths;
    std::string cells;
  };

  void flush(Column column) {
    OpenBlock& block = open_blocks_.at(static_cast<size_t>(column));
    if (block.count == 0) return;
    const int64_t key = block_key(column, block.first);
    bytes_.resize(2 * block_word_size);
    put_varint(bytes_, block.count);
    bytes_ += block.lengths;
    bytes_ += block.cells;
    store_word(&bytes_[block_word_size], stamp_);
    store_word(bytes_.data(), hash_bytes(std::string_view(bytes_).substr(block_word_size), key));
    insert_.with(key, bytes_).step();
    block.first += std::exchange(block.count, 0);
    block.lengths.clear();
    block.cells.clear();
  }

  uint64_t stamp_;
  Database database_;
  Statement insert_;
  std::string bytes_;
  std::array<OpenBlock, static_cast<size_t>(Column::count)> open_blocks_;
};

}  // namespace

void write_map(const fs::path& path, const std::function<void(ColumnSink&)>& fill) {
  std::random_device random;
  ignore_own_folder(path);
  LockedFile file(path, draft_suffix);
  try {
    Draft draft(file.path(), uint64_t{random()} << 32 | random());
    fill(draft);
    draft.finish();
  } catch (const SqliteError& error) {
    throw Failure(fmt::format("cannot write the map {}: {}", path.string(), error.what()),
                  "check the folder's permissions and free space; the previous map is unchanged");
  }
  file.replace_neighbour();
}

LockedFile take_turn_with_map(const fs::path& path) {
  return {path, turn_suffix};
}

bool is_part_of_map(const fs::path& map, const fs::path& candidate) {
  const std::string_view name = candidate.native();
  return name.starts_with(map.native()) &&
         is_one_of(name.substr(map.native().size()), {"", draft_suffix, turn_suffix});
}

}  // namespace testsift
