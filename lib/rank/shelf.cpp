#include "lib/rank/shelf.h"

#include <fmt/format.h>
#include <unistd.h>

#include "lib/base/bytes.h"
#include "lib/base/text.h"
#include "lib/history/compression.h"

namespace testsift::rank {

void Shelf::prepare() const {
  fs::create_directories(lessons());
  if (!fs::exists(folder_ / ".gitignore")) write_file(folder_ / ".gitignore", "*\n");
}

void Shelf::store(const fs::path& path, std::string_view heading, std::string_view bytes) const {
  prepare();
  const fs::path draft = folder_ / fmt::format("draft-{}-{}", getpid(), path.filename().string());
  write_file(draft, fmt::format("{}\n{}", heading, compressed(bytes)));
  fs::rename(draft, path);
}

std::string load_from_shelf(const fs::path& path, std::string_view heading) {
  const std::string content = try_read_file(path).value_or("");
  std::string_view rest = content;
  if (take_until(rest, '\n') != heading) throw MalformedBytes("it is not of this release's format");
  return decompressed(rest);
}

}  // namespace testsift::rank
