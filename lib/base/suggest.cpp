#include "lib/base/suggest.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace testsift {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, replaced}));
    }
  }
  return row.back();
}

}  // namespace

const std::string& nearest_name(std::string_view typed, std::span<const std::string> names) {
  return *std::ranges::min_element(
      names, {}, [&](const std::string& name) { return edit_distance(typed, name); });
}

}  // namespace testsift
