// The binary encoding of stored values: LEB128 integers, length-prefixed strings and lists, and
// structs as their fields in order. A struct joins in by listing its fields:
//
//   static auto fields(auto& self) { return std::tie(self.first, self.last); }
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace testsift {

inline constexpr size_t longest_varint = 10;

// Returns the end of what it wrote.
inline char* write_varint(char* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

inline void put_varint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

template <typename T>
void put(std::string& out, const T& value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    put_varint(out, static_cast<uint64_t>(value));
  } else if constexpr (std::is_same_v<T, float>) {
    put_varint(out, std::bit_cast<uint32_t>(value));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    put_varint(out, value.size());
    out += value;
  } else if constexpr (requires { T::fields(value); }) {
    std::apply([&](const auto&... field) { (put(out, field), ...); }, T::fields(value));
  } else if constexpr (requires { value.has_value(); }) {
    put(out, value.has_value());
    if (value) put(out, *value);
  } else {
    put_varint(out, value.size());
    for (const auto& item : value) put(out, item);
  }
}

template <typename T>
std::string encoded(const T& value) {
  std::string out;
  put(out, value);
  return out;
}

// Bytes that `put` cannot have written.
class MalformedBytes : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view bytes(uint64_t count) {
    if (count > rest_.size()) throw MalformedBytes("a value is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(bytes(1)[0]);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    throw MalformedBytes("a number is too long");
  }

  template <typename T>
  void get(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(varint());
    } else if constexpr (std::is_same_v<T, float>) {
      value = std::bit_cast<float>(static_cast<uint32_t>(varint()));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = bytes(varint());
    } else if constexpr (requires { T::fields(value); }) {
      std::apply([this](auto&... field) { (this->get(field), ...); }, T::fields(value));
    } else if constexpr (requires { value.has_value(); }) {
      if (varint() != 0) get(value.emplace());
    } else {
      const uint64_t count = varint();
      if (count > rest_.size()) throw MalformedBytes("a list is cut short");
      value.resize(count);
      for (auto& item : value) get(item);
    }
  }

 private:
  std::string_view rest_;
};

template <typename T>
T decoded(std::string_view bytes) {
  T value{};
  ByteReader(bytes).get(value);
  return value;
}

}  // namespace testsift
