// Embeddings by a hash of their server, model and text. It holds none of the three themselves.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lib/store/sqlite.h"

namespace testsift::rank {

using Vector = std::vector<float>;

class VectorCache {
 public:
  // A file that is no cache is replaced.
  explicit VectorCache(const std::filesystem::path& path);

  // Empty if it is not there.
  [[nodiscard]] Vector find(uint64_t key) const;
  // The oldest make room.
  void add(const std::map<uint64_t, Vector>& vectors);
  void clear();

 private:
  Database database_;
};

}  // namespace testsift::rank
