#include "lib/rank/shelf.h"

#include <fmt/format.h>

#include "lib/base/bytes.h"
#include "lib/base/locked_file.h"
#include "lib/base/own_folder.h"
#include "lib/base/text.h"
#include "lib/history/compression.h"

namespace testsift::rank {

void Shelf::prepare() const {
  make_own_folder(repository_, "ranking/lessons");
  remove_links_below(folder_);
}

void Shelf::store(const fs::path& path, std::string_view heading, std::string_view bytes) const {
  prepare();
  replace_file(path, fmt::format("{}\n{}", heading, compressed(bytes)));
}

std::string load_from_shelf(const fs::path& path, std::string_view heading) {
  std::error_code absent;
  const std::string content =
      fs::is_regular_file(path, absent) ? try_read_file(path).value_or("") : "";
  std::string_view rest = content;
  if (take_until(rest, '\n') != heading) throw MalformedBytes("it is not of this release's format");
  return decompressed(rest);
}

}  // namespace testsift::rank
