// How columns are laid out in a map file.
//
// A map of 100,000 files and 200,000 tests has over a million cells, and `select` reads a few
// hundred. One SQLite row per cell would make inserts most of a build, and one row per column
// would make `select` read it all. So neighbouring cells share a block of about 16 kB:
//
//   CREATE TABLE blocks (key INTEGER PRIMARY KEY, bytes BLOB)
//
//   key    column << 32 | the index of its first cell
//   bytes  checksum (8) | build stamp (8) | cell count | each cell's length | the cells
//
// SQLite does not notice a changed byte or a lost row, and either could shorten a selection.
// The checksum is XXH3 of the rest, seeded with the key. Indexes have no gaps, so a cell that no
// block holds is damage. The stamp is random, and exposes blocks of two builds in one file.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lib/model/columns.h"

namespace testsift {

inline constexpr int64_t map_application_id = 0x54534654;  // "TSFT"
inline constexpr int64_t map_schema_version = 2;
inline constexpr size_t usual_block_size = 16'000;
inline constexpr size_t block_word_size = sizeof(uint64_t);

inline int64_t block_key(Column column, uint32_t index) {
  return static_cast<int64_t>(column) << 32 | index;
}

}  // namespace testsift
