#include "lib/store/map_reader.h"

#include <endian.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <map>
#include <optional>

#include "lib/base/hash.h"
#include "lib/store/map_format.h"
#include "lib/store/sqlite.h"

namespace testsift {
namespace {

using Cause = UnusableMap::Cause;

[[noreturn]] void damaged(std::string_view detail) {
  throw UnusableMap(Cause::damaged, std::string(detail));
}

uint64_t take_word(ByteReader& reader) {
  uint64_t word = 0;
  std::memcpy(&word, reader.bytes(block_word_size).data(), block_word_size);
  return le64toh(word);
}

struct Block {
  int64_t key = 0;
  std::string bytes;
  std::vector<uint32_t> offsets;  // Where each cell starts, and where the last ends.

  [[nodiscard]] bool holds(int64_t wanted) const {
    return key <= wanted && wanted - key < std::ssize(offsets) - 1;
  }
};

Database open_database(const std::filesystem::path& path) {
  Database database(path, Database::Access::read_sealed);
  // One read transaction spares work for each block. Blocks are cached here, not there.
  database.execute("PRAGMA cache_size = 32; BEGIN");
  if (database.integer("PRAGMA application_id") != map_application_id) {
    throw UnusableMap(Cause::damaged, "it is empty, or is not a testsift map");
  }
  return database;
}

// Each schema adds columns to the one before, so an older map lacks the last of them.
Column first_absent_column(Database& database) {
  const int64_t schema = database.integer("PRAGMA user_version");
  if (schema == 1) return Column::statements;
  if (schema == map_schema_version) return Column::count;
  throw UnusableMap(Cause::unknown_schema,
                    fmt::format("it has schema {}, and this testsift reads schemas up to {}",
                                schema, map_schema_version));
}

class MapFile : public ColumnSource {
 public:
  explicit MapFile(const std::filesystem::path& path)
      : database_(open_database(path)),
        first_absent_(first_absent_column(database_)),
        query_(database_.prepare(
            "SELECT key, bytes FROM blocks WHERE key <= ? ORDER BY key DESC LIMIT 1")) {}

  std::string_view cell(Column column, uint32_t index) override {
    if (column >= first_absent_) return {};
    const int64_t key = block_key(column, index);
    const Block*& block = last_used_.at(static_cast<size_t>(column));
    if (block == nullptr || !block->holds(key)) block = &block_holding(key);
    const uint32_t* offset = &block->offsets[key - block->key];
    return std::string_view(block->bytes).substr(offset[0], offset[1] - offset[0]);
  }

 private:
  const Block& block_holding(int64_t key) {
    auto found = blocks_.lower_bound(key);
    if (found != blocks_.end() && found->second.holds(key)) return found->second;
    try {
      if (!query_.with(key).step()) damaged("a block is missing");
      Block block = unpack(query_.integer(0), query_.bytes(1));
      if (!block.holds(key)) damaged("a block is missing");
      return blocks_.emplace(block.key, std::move(block)).first->second;
    } catch (const SqliteError& error) {
      damaged(error.what());
    } catch (const MalformedBytes& error) {
      damaged(error.what());
    }
  }

  Block unpack(int64_t key, std::string_view bytes) {
    ByteReader reader(bytes);
    const uint64_t checksum = take_word(reader);
    if (checksum != hash_bytes(reader.rest(), key)) damaged("a checksum is wrong");
    const uint64_t stamp = take_word(reader);
    if (stamp != stamp_.value_or(stamp)) damaged("it mixes two builds");
    stamp_ = stamp;

    Block block{.key = key};
    reader.get(block.offsets);
    block.bytes = reader.rest();
    block.offsets.push_back(0);
    size_t start = 0;
    for (uint32_t& offset : block.offsets) start += std::exchange(offset, start);
    if (start != block.bytes.size()) damaged("a block has the wrong length");
    return block;
  }

  Database database_;
  Column first_absent_;
  Statement query_;
  std::optional<uint64_t> stamp_;
  std::map<int64_t, Block, std::greater<>> blocks_;
  std::array<const Block*, static_cast<size_t>(Column::count)> last_used_{};
};

}  // namespace

ImpactMap open_map(const std::filesystem::path& path) {
  std::error_code unreadable;
  const uintmax_t size = std::filesystem::file_size(path, unreadable);
  if (unreadable) throw UnusableMap(Cause::missing, "there is no such file");
  try {
    ImpactMap map(std::make_unique<MapFile>(path));
    // Readers set memory aside by these counts, and each cell takes a byte at the least.
    if (std::max(map.header().node_count, map.header().test_count) > size) {
      damaged("it is too small for what it claims to hold");
    }
    return map;
  } catch (const SqliteError& error) {
    damaged(error.what());
  }
}

bool looks_like_map(const std::filesystem::path& path) {
  try {
    return Database(path, Database::Access::read_sealed).integer("PRAGMA application_id") ==
           map_application_id;
  } catch (const SqliteError&) {
    return false;
  }
}

}  // namespace testsift
