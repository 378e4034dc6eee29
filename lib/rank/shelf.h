// The files that ranking keeps, in .testsift/ranking. Losing them costs only a worse order.
#pragma once

#include <string>
#include <string_view>

#include "lib/base/files.h"

namespace testsift::rank {

class Shelf {
 public:
  explicit Shelf(const fs::path& repository)
      : repository_(repository), folder_(repository / ".testsift/ranking") {}

  [[nodiscard]] fs::path lessons() const { return folder_ / "lessons"; }
  [[nodiscard]] fs::path model() const { return folder_ / "model"; }
  [[nodiscard]] fs::path embeddings() const { return folder_ / "embeddings.db"; }

  // Makes the folders, free of links.
  void prepare() const;

  // A file is a line that names its kind and schema, and then a zlib stream, which shows damage.
  // It is written under another name and renamed.
  void store(const fs::path& path, std::string_view heading, std::string_view bytes) const;

 private:
  fs::path repository_;
  fs::path folder_;
};

// Throws MalformedBytes if the file is damaged or has another heading.
std::string load_from_shelf(const fs::path& path, std::string_view heading);

}  // namespace testsift::rank
