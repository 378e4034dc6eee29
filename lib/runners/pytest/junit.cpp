// pytest turns `tests/test_a.py::TestB::test_c` into the class `tests.test_a.TestB` and the name
// `test_c`. A file that cannot be collected has no class, and is named `tests.test_a`.

#include <fmt/ranges.h>

#include <algorithm>

#include "lib/base/lists.h"
#include "lib/base/text.h"
#include "lib/runners/junit_ids.h"

namespace testsift {
namespace {

std::string dotted(std::string_view path) {
  std::string name(path.substr(0, path.size() - (path.ends_with(".py") ? 3 : 0)));
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

CaseNamer pytest_namer(const ReportPlace& place) {
  return [modules = FileFinder(place.checkout, place.suite, dotted)](
             const JunitCase& test) -> std::optional<NamedCase> {
    // Other runners put a path there.
    if (contains(test.class_name, "/")) return std::nullopt;
    const std::string& whole = test.class_name.empty() ? test.name : test.class_name;
    for (size_t end = whole.size(); end != 0 && end != std::string::npos;
         end = whole.rfind('.', end - 1)) {
      const std::optional<std::string> file = modules.find(whole.substr(0, end));
      // Doctests may be in any file, and are named after it.
      if (!file || !(file->ends_with(".py") || file->ends_with(test.name))) continue;
      std::vector<std::string_view> parts = {*file};
      if (end < whole.size()) append(parts, split(std::string_view(whole).substr(end + 1), '.'));
      if (!test.class_name.empty()) parts.push_back(test.name);
      return NamedCase{fmt::to_string(fmt::join(parts, "::"))};
    }
    return std::nullopt;
  };
}

}  // namespace testsift
