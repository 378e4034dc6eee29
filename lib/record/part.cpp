#include "lib/record/part.h"

#include "lib/base/hash.h"
#include "lib/model/test_record.h"

namespace testsift {

bool Part::holds(std::string_view id) const {
  if (only && !only->contains(id) && !only->contains(container_of(id))) return false;
  if (except.contains(id) || except.contains(container_of(id))) return false;
  return hash_bytes(id) % shard.count == shard.index;
}

std::vector<std::string> Part::filter(std::vector<std::string> ids) const {
  std::erase_if(ids, [&](const std::string& id) { return !holds(id); });
  return ids;
}

}  // namespace testsift
