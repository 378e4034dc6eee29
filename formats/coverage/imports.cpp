// `imports:DIR` brings no coverage. It asks the merge to list the tests under DIR.
#include <fmt/format.h>

#include "formats/coverage/reader.h"
#include "lib/base/failure.h"

namespace testsift {

std::vector<Evidence> read_imports(const ReadRequest& request) {
  std::vector<Evidence> sources;
  const Evidence& evidence =
      sources.emplace_back(Evidence{.label = "imports:" + request.path.string(),
                                    .folder = std::filesystem::canonical(request.path),
                                    .origin = Origin::imports_only});
  const std::optional<std::string> folder = request.snapshot.locate(evidence.folder);
  if (!folder || !request.snapshot.has_folder(*folder)) {
    throw Failure(fmt::format("{} is not a folder of this repository", request.path.string()),
                  "name the folder that holds the tests and their sources, such as imports:.");
  }
  return sources;
}

}  // namespace testsift
