#include "formats/coverage/report_text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "formats/coverage/gzip.h"
#include "lib/base/encoding.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"

namespace testsift {
namespace {

constexpr size_t smallest_mapped = size_t{1} << 20;
constexpr size_t largest_unpacked_in_memory = size_t{8} << 20;
constexpr size_t start_size = 1024;

[[noreturn]] void fail_to_read(const std::string& path) {
  throw Failure(fmt::format("cannot read {}: {}", path, std::strerror(errno)),
                "check the path and its permissions");
}

// It has no name, so that nothing stays behind if we are killed.
Descriptor new_scratch_file() {
  std::string name = fs::temp_directory_path() / "testsift-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file.is_open()) unlink(name.c_str());
  return file;
}

}  // namespace

ReportText::ReportText(const std::string& path) {
  load(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get(), path);
  is_converted_ = is_gzip(text_) || is_utf16(text_);
  if (is_gzip(text_)) unpack(path);
  if (is_utf16(text_)) keep(utf16_to_utf8(text_, path));
  text_ = without_utf8_mark(text_);
}

void ReportText::load(int file, const std::string& path) {
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) fail_to_read(path);
  const size_t size = status.st_size;
  if (S_ISCHR(status.st_mode)) {
    throw Failure(fmt::format("{} is a device", path), "pass a file, a folder or a pipe");
  }
  if (size < smallest_mapped) {
    std::string bytes;
    bytes.reserve(size + padding);
    ssize_t count = 1;
    while (count > 0 && !(S_ISREG(status.st_mode) && bytes.size() >= size)) {
      count = read_some(file, bytes);
    }
    if (count < 0) fail_to_read(path);
    return keep(std::move(bytes));
  }

  // The file is laid over zeroed pages, which supply the padding.
  void* zeros = mmap(nullptr, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED) fail_to_read(path);
  mapping_.reset(zeros, [size](void* start) { munmap(start, size + padding); });
  if (mmap(zeros, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED) {
    fail_to_read(path);
  }
  text_ = {static_cast<const char*>(zeros), size};
}

void ReportText::unpack(const std::string& path) {
  std::string bytes;
  Descriptor scratch;
  gunzip(text_, path, [&](std::string_view piece) {
    bytes += piece;
    if (!scratch.is_open()) {
      if (bytes.size() <= largest_unpacked_in_memory) return;
      scratch = new_scratch_file();
    }
    if (!scratch.is_open() || !write_all(scratch.get(), bytes)) {
      throw Failure(fmt::format("cannot unpack {}: {}", path, std::strerror(errno)),
                    "point TMPDIR at a writable folder with free space");
    }
    bytes.clear();
  });
  scratch.is_open() ? load(scratch.get(), path) : keep(std::move(bytes));
}

void ReportText::keep(std::string bytes) {
  copy_ = std::move(bytes);
  copy_.append(padding, '\0');
  text_ = std::string_view(copy_).substr(0, copy_.size() - padding);
}

std::string start_of(const std::string& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return {};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes(start_size, '\0');
  const ssize_t count = file.is_open() ? read(file.get(), bytes.data(), bytes.size()) : -1;
  if (count < 0) fail_to_read(path);
  bytes.resize(count);
  std::string unpacked;
  try {
    if (is_gzip(bytes)) gunzip(bytes, path, [&](std::string_view piece) { unpacked += piece; });
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): we cut it short ourselves.
  }
  return plain_text(std::string_view(unpacked.empty() ? bytes : unpacked).substr(0, start_size));
}

}  // namespace testsift
