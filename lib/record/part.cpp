#include "lib/record/part.h"

#include <algorithm>
#include <map>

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

std::vector<std::string> Part::sorted(std::vector<std::string> ids) const {
  std::map<std::string_view, size_t> places;
  for (size_t place = 0; place < order.size(); ++place) {
    places.try_emplace(order[place], place);
    places.try_emplace(container_of(order[place]), place);
  }
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) {
    auto found = places.find(id);
    if (found == places.end()) found = places.find(container_of(id));
    return found == places.end() ? order.size() : found->second;
  });
  return ids;
}

std::vector<std::string> Part::to_fail_fast(std::string flag) const {
  return fails_fast ? std::vector{std::move(flag)} : std::vector<std::string>();
}

}  // namespace testsift
