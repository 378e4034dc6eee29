#include "formats/output/writer.h"

#include <fmt/ranges.h>

#include "lib/base/failure.h"

namespace testsift {

const std::vector<Writer>& all_writers() {
  static const std::vector<Writer> writers = [] {
    std::vector<Writer> rows = {
        {.name = "plain", .write = write_plain},
        {.name = "human", .explains_itself = true, .write = write_human},
        {.name = "markdown", .write = write_markdown},
        {.name = "json", .needs_routes = true, .write = write_json},
    };
    for (const Runner& runner : all_runners()) {
      if (runner.arguments == nullptr) continue;
      rows.push_back(
          {.name = runner.format, .write = std::bind_front(write_arguments, std::cref(runner))});
    }
    return rows;
  }();
  return writers;
}

const Writer& find_writer(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Writer& writer : all_writers()) {
    if (writer.name == name) return writer;
    names.push_back(writer.name);
  }
  throw Failure(fmt::format("there is no format \"{}\"", name),
                fmt::format("choose one of {}", fmt::join(names, ", ")));
}

}  // namespace testsift
