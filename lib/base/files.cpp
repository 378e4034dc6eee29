#include "lib/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/hash.h"

namespace testsift {
namespace {

// Locks on a folder may not reach other machines that share it, so each sweeps only its own.
std::string scratch_prefix() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("testsift-{:08x}-", static_cast<uint32_t>(hash_bytes(host.data())));
}

Descriptor open_folder(const fs::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

// Those of processes that were killed, and so hold no lock.
void remove_abandoned_scratch(const fs::path& parent, const std::string& prefix) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().native().starts_with(prefix)) continue;
    const Descriptor folder = open_folder(entry);
    struct stat status{};
    if (fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() &&
        flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      fs::remove_all(entry, ignored);
    }
  }
}

}  // namespace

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
    if (count >= 0) {
      bytes.remove_prefix(count);
      continue;
    }
    // Whoever shares a pipe with us may have made it non-blocking, as Node does.
    pollfd writable{.fd = descriptor, .events = POLLOUT};
    if (errno != EAGAIN || TEMP_FAILURE_RETRY(poll(&writable, 1, -1)) < 0) return false;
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
  static const std::string prefix = scratch_prefix();
  const fs::path parent = fs::canonical(fs::temp_directory_path());
  static std::once_flag swept;
  std::call_once(swept, remove_abandoned_scratch, parent, prefix);
  // Until it is locked, another process may sweep it away.
  while (!fs::exists(path_)) {
    std::string name = parent / (prefix + "XXXXXX");
    const bool is_made = mkdtemp(name.data()) != nullptr;
    if (is_made) lock_ = open_folder(name);
    if (!is_made || (lock_.is_open() ? flock(lock_.get(), LOCK_SH) != 0 : errno != ENOENT)) {
      throw Failure(fmt::format("cannot create {}: {}", name, std::strerror(errno)),
                    "point TMPDIR at a writable folder");
    }
    path_ = name;
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace testsift
