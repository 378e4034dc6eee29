#include "formats/coverage/gzip.h"

#include <fmt/format.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "lib/base/failure.h"

namespace testsift {
namespace {

// Coverage shrinks to between a 5th and a 100th, and the format allows a 1,032nd.
constexpr size_t greatest_growth = 500;
constexpr size_t largest_unchecked = size_t{64} << 20;
constexpr int with_gzip_header = 16 + MAX_WBITS;

}  // namespace

void gunzip(std::string_view packed, std::string_view label,
            const std::function<void(std::string_view)>& take) {
  z_stream stream{};
  if (inflateInit2(&stream, with_gzip_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::array<char, 128 << 10> piece;
  size_t consumed = 0;
  size_t produced = 0;
  for (int status = Z_OK; status != Z_STREAM_END || consumed < packed.size();) {
    if (status == Z_STREAM_END) inflateReset(&stream);  // Files may be concatenated.
    const size_t offered = std::min(packed.size() - consumed, piece.size());
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data() + consumed);
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Failure(fmt::format("{} is a damaged or truncated gzip file", label),
                    "produce or download it again");
    }
    consumed += offered - stream.avail_in;
    produced += piece.size() - stream.avail_out;
    if (produced > std::max(largest_unchecked, greatest_growth * consumed)) {
      throw Failure(fmt::format("{} unpacks to over {} times its size", label, greatest_growth),
                    "if it really is coverage, unpack it first");
    }
    take({piece.data(), piece.size() - stream.avail_out});
  }
}

}  // namespace testsift
