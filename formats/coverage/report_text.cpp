#include "formats/coverage/report_text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "lib/base/encoding.h"
#include "lib/base/failure.h"

namespace testsift {
namespace {

constexpr size_t smallest_mapped = size_t{1} << 20;

void unzip(const fs::path& source, const fs::path& target) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> input(gzopen(source.c_str(), "rbe"), gzclose);
  std::ofstream output(target, std::ios::binary);
  std::string buffer(smallest_mapped, '\0');
  int count = 0;
  while ((count = gzread(input.get(), buffer.data(), buffer.size())) > 0) {
    output.write(buffer.data(), count);
  }
  int error = Z_OK;
  gzerror(input.get(), &error);
  if (count < 0 || error != Z_OK) {
    throw Failure(fmt::format("{} is a damaged or truncated gzip file", source.string()),
                  "produce or download it again");
  }
  if (!output.flush()) {
    throw Failure(fmt::format("cannot unpack {} to {}", source.string(), target.string()),
                  "point TMPDIR at a folder with free space");
  }
}

}  // namespace

ReportText::ReportText(const fs::path& path) {
  if (path.extension() == ".gz") {
    const ScratchFolder scratch;
    unzip(path, scratch.path() / "report");
    load(scratch.path() / "report");
  } else {
    load(path);
  }
  if (is_utf16(text_)) keep(utf16_to_utf8(text_, path.string()));
  text_ = without_utf8_mark(text_);
}

ReportText::~ReportText() {
  if (mapping_ != nullptr) munmap(mapping_, mapping_size_);
}

void ReportText::load(const fs::path& path) {
  std::error_code not_regular;
  const size_t size = fs::file_size(path, not_regular);
  if (not_regular || size < smallest_mapped) return keep(read_file(path));

  // The file is laid over zeroed pages, which supply the padding.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* zeros = mmap(nullptr, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!file.is_open() || zeros == MAP_FAILED ||
      mmap(zeros, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file.get(), 0) == MAP_FAILED) {
    throw Failure(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)),
                  "check the file's permissions");
  }
  mapping_ = zeros;
  mapping_size_ = size + padding;
  text_ = {static_cast<const char*>(zeros), size};
}

void ReportText::keep(std::string bytes) {
  copy_ = std::move(bytes);
  copy_.append(padding, '\0');
  text_ = std::string_view(copy_).substr(0, copy_.size() - padding);
}

}  // namespace testsift
