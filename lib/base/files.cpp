#include "lib/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "lib/base/failure.h"

namespace testsift {

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

ssize_t read_some(int descriptor, std::string& out) {
  std::array<char, 65536> buffer;
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()));
  if (count > 0) out.append(buffer.data(), count);
  return count;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> try_read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return std::nullopt;
  std::string bytes;
  ssize_t count = 1;
  while (count > 0) count = read_some(file.get(), bytes);
  if (count < 0) return std::nullopt;
  return bytes;
}

std::string read_file(const fs::path& path) {
  if (std::optional<std::string> bytes = try_read_file(path)) return std::move(*bytes);
  throw Failure(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)),
                "check the path and its permissions");
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code reported_by_open;
  fs::create_directories(path.parent_path(), reported_by_open);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.is_open() && write_all(file.get(), bytes)) return;
  throw Failure(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)),
                "check the folder's permissions and free space");
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "testsift-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Failure(fmt::format("cannot create {}: {}", name, std::strerror(errno)),
                  "point TMPDIR at a writable folder");
  }
  path_ = fs::canonical(name);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace testsift
