#include "lib/base/memory_file.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "lib/base/failure.h"

namespace testsift {

Descriptor memory_file(std::string_view content) {
  Descriptor file(memfd_create("testsift", MFD_CLOEXEC));
  if (!file.is_open() || !write_all(file.get(), content) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw Failure(fmt::format("cannot make a stream for a child process: {}", std::strerror(errno)),
                  "raise the limits on memory, file size and open files");
  }
  return file;
}

}  // namespace testsift
