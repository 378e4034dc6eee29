#include "lib/base/locked_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>

#include "lib/base/failure.h"

namespace testsift {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto longest_wait = std::chrono::minutes(5);
constexpr useconds_t pause_between_tries = 10'000;

Failure cannot_write(const fs::path& path) {
  return {fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)),
          "check the folder's permissions and free space"};
}

void wait_for_lock(const Descriptor& file, const fs::path& path, Clock::time_point deadline) {
  while (flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || usleep(pause_between_tries) != 0) throw cannot_write(path);
    if (Clock::now() < deadline) continue;
    throw Failure(fmt::format("another process keeps {} locked", path.string()),
                  "let the other testsift finish, or stop it");
  }
}

Descriptor lock_new_file(const fs::path& path) {
  const Clock::time_point deadline = Clock::now() + longest_wait;
  for (;;) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (file.is_open()) {
      wait_for_lock(file, path, deadline);
      struct stat held{};
      struct stat named{};
      if (fstat(file.get(), &held) != 0) throw cannot_write(path);
      const bool has_name = lstat(path.c_str(), &named) == 0;
      if (!has_name && errno != ENOENT) throw cannot_write(path);
      if (!has_name || named.st_ino != held.st_ino) continue;  // The earlier holder took it away.
      if (S_ISREG(held.st_mode) && held.st_size == 0 && held.st_nlink == 1) return file;
    } else if (errno != ELOOP) {
      throw cannot_write(path);
    }
    // It is a link, or what a killed writer left.
    if (unlink(path.c_str()) != 0) throw cannot_write(path);
  }
}

}  // namespace

LockedFile::LockedFile(const fs::path& neighbour, std::string_view suffix)
    : neighbour_(neighbour), path_(fs::path(neighbour) += suffix) {
  std::error_code reported_by_open;
  fs::create_directories(path_.parent_path(), reported_by_open);
  lock_ = lock_new_file(path_);
}

LockedFile::~LockedFile() {
  if (lock_.is_open()) unlink(path_.c_str());
}

void LockedFile::replace_neighbour() {
  if (rename(path_.c_str(), neighbour_.c_str()) != 0) throw cannot_write(neighbour_);
  lock_ = Descriptor();
}

void replace_file(const fs::path& path, std::string_view bytes) {
  LockedFile draft(path, draft_suffix);
  write_file(draft.path(), bytes);
  draft.replace_neighbour();
}

}  // namespace testsift
