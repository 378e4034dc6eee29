#include <gtest/gtest.h>

#include "lib/base/bytes.h"

namespace testsift {
namespace {

struct Sample {
  uint64_t number = 0;
  std::string text;
  std::optional<uint32_t> maybe;
  std::vector<std::string> list;

  bool operator==(const Sample&) const = default;
  static auto fields(auto& self) { return std::tie(self.number, self.text, self.maybe, self.list); }
};

const Sample sample{UINT64_MAX, std::string("a\0b", 3), 300, {"", "x"}};

}  // namespace

TEST(Bytes, AStructComesBackAsItWent) {
  EXPECT_EQ(decoded<Sample>(encoded(sample)), sample);
  EXPECT_EQ(decoded<Sample>(encoded(Sample{})), Sample{});
}

TEST(Bytes, FloatsKeepEveryBit) {
  const std::vector<float> numbers = {0, -1.5F, 1e-30F};
  EXPECT_EQ(decoded<std::vector<float>>(encoded(numbers)), numbers);
}

TEST(Bytes, EveryTruncationIsNoticed) {
  const std::string bytes = encoded(sample);
  for (size_t length = 0; length < bytes.size(); ++length) {
    EXPECT_THROW(decoded<Sample>(bytes.substr(0, length)), MalformedBytes) << length;
  }
}

TEST(Bytes, AWildCountAllocatesNothing) {
  EXPECT_THROW(decoded<std::vector<uint32_t>>(encoded(UINT64_MAX)), MalformedBytes);
}

}  // namespace testsift
