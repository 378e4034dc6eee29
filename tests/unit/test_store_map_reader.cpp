#include <gtest/gtest.h>

#include "lib/base/files.h"
#include "lib/store/map_reader.h"
#include "lib/store/map_writer.h"
#include "lib/store/sqlite.h"

namespace testsift {
namespace {

constexpr uint32_t cell_count = 3000;

// Some are empty, and one is larger than a block.
std::string cell_at(uint32_t index) {
  std::string cell(index == 7 ? 40'000 : index % 50, static_cast<char>('a' + index % 26));
  return cell;
}

class MapFileTest : public testing::Test {
 protected:
  MapFileTest() { write(path); }

  static void write(const fs::path& target) {
    write_map(target, [](ColumnSink& sink) {
      for (uint32_t index = 0; index < cell_count; ++index)
        sink.append(Column::paths, cell_at(index));
      sink.append(Column::header, encoded(MapHeader{.commit = "abc"}));
    });
  }

  [[nodiscard]] bool reads_whole() const {
    const ImpactMap map = open_map(path);
    for (uint32_t index = cell_count; index-- > 0;) {
      if (map.path(index) != cell_at(index)) return false;
    }
    return map.header().commit == "abc";
  }

  void change(const std::string& sql) const {
    Database(path, Database::Access::write).execute(sql.c_str());
  }

  ScratchFolder folder;
  fs::path path = folder.path() / "map.db";
};

}  // namespace

TEST_F(MapFileTest, CellsComeBackInAnyOrder) {
  EXPECT_TRUE(reads_whole());
  EXPECT_THROW((void)open_map(path).path(cell_count), UnusableMap);
}

TEST_F(MapFileTest, ALostBlockIsDamage) {
  change("DELETE FROM blocks WHERE key = (SELECT key FROM blocks ORDER BY key LIMIT 1 OFFSET 3)");
  EXPECT_THROW((void)reads_whole(), UnusableMap);
}

TEST_F(MapFileTest, ABlockOfAnotherBuildIsDamage) {
  write(folder.path() / "other.db");
  change("ATTACH '" + (folder.path() / "other.db").string() +
         "' AS other; REPLACE INTO blocks SELECT * FROM other.blocks ORDER BY key DESC LIMIT 1");
  EXPECT_THROW((void)reads_whole(), UnusableMap);
}

TEST_F(MapFileTest, AFlippedByteNeverGivesOtherCells) {
  const std::string whole = read_file(path);
  size_t noticed = 0;
  for (size_t at = 0; at < whole.size(); at += 1999) {
    std::string bytes = whole;
    bytes[at] ^= 0x20;
    write_file(path, bytes);
    try {
      EXPECT_TRUE(reads_whole()) << at;
    } catch (const UnusableMap&) {
      ++noticed;
    }
  }
  EXPECT_GT(noticed, 30U);
}

TEST_F(MapFileTest, AFailedWriteLeavesTheOldMapAndNothingElse) {
  EXPECT_THROW(write_map(path, [](ColumnSink&) { throw std::length_error("stop"); }),
               std::length_error);
  EXPECT_TRUE(reads_whole());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace testsift
