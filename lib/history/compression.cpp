#include "lib/history/compression.h"

#include <zlib.h>

#include <new>

#include "lib/base/bytes.h"

namespace testsift {
namespace {

constexpr uint64_t greatest_ratio = 1032;  // Deflate cannot do better.

}  // namespace

std::string compressed(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(stream.data()), &size,
               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  return encoded(bytes.size()).append(stream, 0, size);
}

std::string decompressed(std::string_view packed) {
  ByteReader reader(packed);
  uLongf size = reader.varint();
  const std::string_view stream = reader.rest();
  if (size / greatest_ratio > stream.size()) throw MalformedBytes("a length is too great");
  std::string bytes(size, '\0');
  if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                 reinterpret_cast<const Bytef*>(stream.data()), stream.size()) != Z_OK ||
      size != bytes.size()) {
    throw MalformedBytes("compressed bytes are damaged");
  }
  return bytes;
}

}  // namespace testsift
