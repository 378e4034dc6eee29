#include "formats/coverage/reader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "lib/base/failure.h"
#include "lib/base/text.h"

namespace testsift {

std::span<const CoverageReader> coverage_readers() {
  static constexpr auto readers = std::to_array<CoverageReader>({
      {"coverage", read_coverage_py},
      {"lcov", read_lcov},
      {"json", read_json},
      {"go", read_go},
      {"testwise", read_testwise},
      {"map", read_maps},
      {"imports", read_imports},
  });
  return readers;
}

CoverageSource parse_source(std::string_view kind_and_path) {
  std::string_view path = kind_and_path;
  const std::span<const CoverageReader> readers = coverage_readers();
  const auto reader = std::ranges::find(readers, take_until(path, ':'), &CoverageReader::kind);
  if (reader == readers.end() || path.empty()) {
    std::vector<std::string_view> kinds;
    for (const CoverageReader& known : readers) kinds.push_back(known.kind);
    throw Failure(fmt::format("cannot understand --from {}", kind_and_path),
                  fmt::format("write KIND:PATH, where KIND is one of {}", fmt::join(kinds, ", ")));
  }
  if (std::error_code unreadable; !std::filesystem::exists(path, unreadable)) {
    throw Failure(fmt::format("there is no file or folder {}", path),
                  "run the tests with coverage first, and check the path");
  }
  return {&*reader, path};
}

}  // namespace testsift
