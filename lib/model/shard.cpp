#include "lib/model/shard.h"

#include <fmt/format.h>

#include <charconv>

#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

constexpr uint32_t most_shards = 10'000;

// 0 for anything but a number.
uint32_t number_or_zero(std::string_view text) {
  uint32_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

std::string Shard::text() const {
  return fmt::format("{}/{}", index + 1, count);
}

Shard parse_shard(std::string_view text) {
  std::string_view rest = text;
  const uint32_t number = number_or_zero(take_until(rest, '/'));
  const uint32_t count = number_or_zero(rest);
  if (number == 0 || number > count || count > most_shards) {
    throw Failure(fmt::format("\"{}\" is not a shard", text),
                  "write it as I/N, where I counts from 1 to N: --shard 2/3");
  }
  return {number - 1, count};
}

}  // namespace testsift
